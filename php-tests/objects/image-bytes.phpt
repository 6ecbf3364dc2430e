--TEST--
An Image is made from bytes or blank, and a kernel reads and writes it
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$bytes = implode(array_map(chr(...), range(0, 230, 10)));
$in = $gpu->image($bytes, 3, 2);
$out = $gpu->image(height: 2, width: 3);
check('size', [$in->width, $in->height], [3, 2]);
check('back', $in->toBytes(), $bytes);
check('blank', $out->toBytes(), str_repeat("\0", 24));
$gpu->build('kernel void invert(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, 1 - read_imagef(in, at));
}')->kernel('invert')->run([$in, $out], [3, 2]);
check('inverted', $out->toBytes(), ~$bytes);
$floats = $gpu->image(pack('g*', 1, 2, 3, 4), 1, 1, channelType: CL_FLOAT);
check('another format', $floats->toBytes(), pack('g*', 1, 2, 3, 4));
show_failure(fn () => $floats->toGd());
show_failure(fn () => $gpu->image($bytes));
show_failure(fn () => $gpu->image($bytes, 3));
show_failure(fn () => $gpu->image($bytes, 3, 3));
show_failure(fn () => $gpu->image($bytes, 2, 2));
show_failure(fn () => $gpu->image(null, 0, 2));
show_failure(fn () => $gpu->image([], 1, 1));
show_failure(fn () => $gpu->image(null, 1, 1, 12345));
?>
--EXPECTF--
size: ok
back: ok
blank: ok
inverted: ok
another format: ok
ValueError: OpenCL\Image::toGd(): only an 8-bit CL_RGBA image can become a GdImage; use toBytes()
ValueError: OpenCL\Context::image(): Argument #2 ($width) must be given unless $data is a GdImage
ValueError: OpenCL\Context::image(): Argument #3 ($height) must be given unless $data is a GdImage
ValueError: OpenCL\Context::image(): Argument #1 ($data) must be 36 bytes long, 24 given
ValueError: OpenCL\Context::image(): Argument #1 ($data) must be 16 bytes long, 24 given
OpenCL\Exception: clCreateImage() failed [INVALID_IMAGE_SIZE]: the width must be between 1 and %d on this device, 0 given
TypeError: OpenCL\Context::image(): Argument #1 ($data) must be of type GdImage|string|null, array given
OpenCL\Exception: clCreateImage() failed [IMAGE_FORMAT_NOT_SUPPORTED]: the device has no image2d_t with channel order 0x3039 and data type 0x10d2
