--TEST--
Rectangles and pixels are copied to and from the right place in a sub-buffer
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue, $device] = setup();
$start = intdiv(cl_get_device_info($device, CL_DEVICE_MEM_BASE_ADDR_ALIGN), 8);
$bytes = counting_bytes($start + 64);
$source = cl_create_sub_buffer(cl_create_buffer($context, 0, $start + 64, $bytes), 0, $start, 64);
$whole = cl_create_buffer($context, 0, $start + 64);
$target = cl_create_sub_buffer($whole, 0, $start, 64);
$expected = str_repeat("\0", $start + 64);

cl_enqueue_copy_buffer_rect($queue, $source, $target, [1, 1], [2, 0], [3, 2], 8, 0, 16, 0);
$expected = substr_replace($expected, substr($bytes, $start + 9, 3), $start + 2, 3);
$expected = substr_replace($expected, substr($bytes, $start + 17, 3), $start + 18, 3);
check('rectangle', cl_enqueue_read_buffer($queue, $whole), $expected);

$image = byte_image($context, CL_MEM_OBJECT_IMAGE2D, ['image_width' => 2, 'image_height' => 2]);
cl_enqueue_copy_buffer_to_image($queue, $source, $image, 32, [0], [2, 2]);
check('to an image', cl_enqueue_read_image($queue, $image), substr($bytes, $start + 32, 16));
cl_enqueue_copy_image_to_buffer($queue, $image, $target, [0], [2, 2], 48);
check('from an image', cl_enqueue_read_buffer($queue, $whole), substr_replace($expected, substr($bytes, -32, 16), -16));
?>
--EXPECT--
rectangle: ok
to an image: ok
from an image: ok
