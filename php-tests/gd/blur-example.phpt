--TEST--
examples/blur.php gives what GD's own Gaussian blur gives, to rounding
--EXTENSIONS--
gd
--FILE--
<?php
require __DIR__ . '/gd.inc';
[$in, $out] = [tempnam(sys_get_temp_dir(), 'blur'), tempnam(sys_get_temp_dir(), 'blur')];
$blur = fn (string ...$paths) => run_php([__DIR__ . '/../../examples/blur.php', ...$paths]);
foreach ([[53, 31], [1, 1]] as [$width, $height]) {
    imagepng($picture = noise($width, $height, opaque: true), $in);
    echo $blur($in, "$out.png")[1];
    imagefilter($picture, IMG_FILTER_GAUSSIAN_BLUR);
    [$ours, $gd] = [array_merge(...pixels_of(imagecreatefrompng("$out.png"))), array_merge(...pixels_of($picture))];
    check('within 1', max(array_map(fn ($a, $b) => abs($a - $b), $ours, $gd)) <= 1, true);
}
foreach ([[], [__FILE__, "$out.png"], ["$in.absent", "$out.png"], [$in, "$out.txt"], [$in, "$out/in-a-file.png"]] as $paths) {
    echo implode(' ', $blur(...$paths));
}
array_map(unlink(...), [$in, $out, "$out.png"]);
?>
--EXPECTF--
Wrote %s.png, 53 × 31 pixels.
within 1: ok
Wrote %s.png, 1 × 1 pixels.
within 1: ok
1 Usage: blur.php IN OUT
1 %s is not a picture that GD can read
1 %s.absent is not a file
1 %s.txt must end in .png, .jpg or .webp
1 Cannot write %s
