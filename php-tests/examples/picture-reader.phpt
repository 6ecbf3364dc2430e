--TEST--
The examples' reader turns a photo upright in each of EXIF's orientations, and blur.php keeps it so
--EXTENSIONS--
exif
gd
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
require __DIR__ . '/pictures.inc';
require __DIR__ . '/../../examples/lib/picture.php';

function rows_of(GdImage $picture): array
{
    $row = fn (int $y) => array_map(fn (int $x) => imagecolorat($picture, $x, $y), range(0, imagesx($picture) - 1));
    return array_map($row, range(0, imagesy($picture) - 1));
}

$path = scratch_folder() . '/photo.jpg';
$picture = imagecreatetruecolor(3, 2);
foreach (range(0, 5) as $at) {
    imagesetpixel($picture, $at % 3, intdiv($at, 3), 0x282828 * $at);
}
[[$a, $b, $c], [$d, $e, $f]] = rows_of(imagecreatefromstring(camera_jpeg($picture, 1)));
check('the pixels differ', count(array_unique([$a, $b, $c, $d, $e, $f])), 6);

// EXIF says on which sides the first stored row, abc, and the first stored column, ad, belong.
foreach ([
    'top, left' => [1, [[$a, $b, $c], [$d, $e, $f]]],
    'top, right' => [2, [[$c, $b, $a], [$f, $e, $d]]],
    'bottom, right' => [3, [[$f, $e, $d], [$c, $b, $a]]],
    'bottom, left' => [4, [[$d, $e, $f], [$a, $b, $c]]],
    'left, top' => [5, [[$a, $d], [$b, $e], [$c, $f]]],
    'right, top' => [6, [[$d, $a], [$e, $b], [$f, $c]]],
    'right, bottom' => [7, [[$f, $c], [$e, $b], [$d, $a]]],
    'left, bottom' => [8, [[$c, $f], [$b, $e], [$a, $d]]],
    'undefined' => [0, [[$a, $b, $c], [$d, $e, $f]]],
] as $sides => [$orientation, $upright]) {
    file_put_contents($path, camera_jpeg($picture, $orientation));
    check($sides, rows_of(read_picture($path)), $upright);
}

file_put_contents($path, camera_jpeg($picture, 6));
echo run_php([__DIR__ . '/../../examples/blur.php', $path, "$path.png"])[1];
file_put_contents($path, '');
check_failure('an empty file', fn () => read_picture($path), 'photo.jpg is not a picture');
?>
--EXPECTF--
the pixels differ: ok
top, left: ok
top, right: ok
bottom, right: ok
bottom, left: ok
left, top: ok
right, top: ok
right, bottom: ok
left, bottom: ok
undefined: ok
Wrote %s.png, 2 × 3 pixels.
an empty file: ok
