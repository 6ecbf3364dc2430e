--TEST--
A true-colour GdImage goes to the device and back, with its alpha and its transparent colour
--EXTENSIONS--
gd
--FILE--
<?php
require __DIR__ . '/gd.inc';
check_both_ways('alpha', $picture = noise(37, 11));
imagecolortransparent($picture, imagecolorat($picture, 0, 0));
check_both_ways('transparent colour', $picture);
check_both_ways('one pixel', noise(1, 1));
check('opaque is 255', OpenCL\Context::default()->image(imagecreatetruecolor(1, 1))->toBytes(), "\0\0\0\xff");
?>
--EXPECT--
alpha, size: ok
alpha, bytes: ok
alpha, back: ok
transparent colour, size: ok
transparent colour, bytes: ok
transparent colour, back: ok
one pixel, size: ok
one pixel, bytes: ok
one pixel, back: ok
opaque is 255: ok
