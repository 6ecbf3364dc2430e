--TEST--
A GdImage becomes an array of its pixels, and back
--EXTENSIONS--
gd
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$image = imagecreatetruecolor(3, 2);
imagesetpixel($image, 2, 1, 0x102030);
$pixels = NDArray::fromImage($image);
check('opaque', [$pixels->dtype, $pixels->shape, $pixels['1, 2']->toArray()], [DType::UInt8, [2, 3, 3], [16, 32, 48]]);
check('back', imagecolorat($pixels['..., ::-1']->toImage(), 2, 1), 0x302010);
check('grey', [NDArray::fromImage($image, channels: 1)['1, 2']->toArray(), imagecolorat($pixels['..., 0']->toImage(), 2, 1)], [[29], 0x101010]);
imagealphablending($image, false);
imagesetpixel($image, 0, 0, 0x40ff0000);
check('transparent', [NDArray::fromImage($image)['0, 0']->toArray(), imagecolorat(NDArray::fromImage($image)->toImage(), 0, 0)], [[255, 0, 0, 126], 0x40ff0000]);
check('without alpha', NDArray::fromImage($image, channels: 3)->shape, [2, 3, 3]);
show_failure(fn () => ($pixels / 255)->toImage());
show_failure(fn () => $pixels[0][0]->toImage());
show_failure(fn () => NDArray::fromImage($image, channels: 2));
?>
--EXPECT--
opaque: ok
back: ok
grey: ok
transparent: ok
without alpha: ok
TypeError: OpenCL\NDArray::toImage(): an image is not defined for Float32; bring the values to 0..255, and use astype(DType::UInt8)
ValueError: OpenCL\NDArray::toImage(): the shape must be [height, width], or that and 1 to 4 channels, [3] given
ValueError: OpenCL\NDArray::fromImage(): Argument #3 ($channels) must be 1, 3 or 4, 2 given
