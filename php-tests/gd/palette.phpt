--TEST--
A palette GdImage goes to the device and back, with its alpha and its transparent colour
--EXTENSIONS--
gd
--FILE--
<?php
require __DIR__ . '/gd.inc';
$picture = imagecreate(19, 17);
for ($i = 0; $i < 256; $i++) {
    imagesetpixel($picture, $i % 19, intdiv($i, 19), imagecolorallocatealpha($picture, $i, 255 - $i, $i * 7 % 256, $i % 128));
}
check_both_ways('alpha', $picture);
imagecolortransparent($picture, 3);
check_both_ways('transparent colour', $picture);
ob_start();
imagegif($picture);
check_both_ways('a GIF', imagecreatefromstring(ob_get_clean()));
imagepalettetotruecolor($picture);
check_both_ways('made true-colour', $picture);
?>
--EXPECT--
alpha, size: ok
alpha, bytes: ok
alpha, back: ok
transparent colour, size: ok
transparent colour, bytes: ok
transparent colour, back: ok
a GIF, size: ok
a GIF, bytes: ok
a GIF, back: ok
made true-colour, size: ok
made true-colour, bytes: ok
made true-colour, back: ok
