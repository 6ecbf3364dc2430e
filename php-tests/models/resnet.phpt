--TEST--
ResNet prepares and classifies a GdImage as NumPy does, and classify.php names the classes
--EXTENSIONS--
exif
gd
--FILE--
<?php
use Models\ResNet;
use OpenCL\NDArray;
require __DIR__ . '/models.inc';
require __DIR__ . '/../examples/pictures.inc';
require EXAMPLES . '/models/ResNet.php';

reference('write_resnet', $folder = scratch_tree());
numpy('np.save(sys.argv[1], np.random.default_rng(0).integers(0, 2, (20, 30, 3), np.uint8).repeat(5, 0).repeat(5, 1) * 255)', "$folder/pixels.npy");
$image = NDArray::load("$folder/pixels.npy")->toImage();
[$prepared, $chances] = reference('resnet', $folder, "$folder/pixels.npy");

$resnet = ResNet::load($folder);
check_close('probabilities', $resnet->classify($image), $chances, 1e-4);
check_close('input', $resnet->prepare($image), $prepared, 1e-3);
check_no_doubles('no doubles', fn () => $resnet->classify($image));

imagepng($image, "$folder/a picture.png");
[$status, $output] = run_example('classify.php', "$folder/a picture.png", $folder, $folder);
preg_match_all('/^ *([\d.]+)%  thing (\d)$/m', $output, $found);
arsort($chances);
check('the best five', $status ? $output : array_map(intval(...), $found[2]), array_slice(array_keys($chances), 0, 5));
check('the first chance', abs($found[1][0] - 100 * reset($chances)) < 0.06, true);

$classify = fn (string $name) => run_example('classify.php', "$folder/$name", $folder, $folder);
file_put_contents("$folder/sideways.jpg", camera_jpeg($image, orientation: 6));
imagepng(imagerotate(imagecreatefromjpeg("$folder/sideways.jpg"), 270, 0), "$folder/upright.png");
$upright = $classify('upright.png');
check('a turn changes the chances', [$upright[0], $upright[1] === $output], [0, false]);
check('a photo that lies on its side', $classify('sideways.jpg'), $upright);
check_refusal('no picture', run_example('classify.php', "$folder/config.json", $folder, $folder), 'not a picture');
check_refusal('no file', run_example('classify.php', "$folder/none.png", $folder, $folder), 'none.png is not a file');
?>
--EXPECT--
probabilities: ok
input: ok
no doubles: ok
the best five: ok
the first chance: ok
a turn changes the chances: ok
a photo that lies on its side: ok
no picture: ok
no file: ok
