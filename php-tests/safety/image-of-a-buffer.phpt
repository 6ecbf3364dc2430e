--TEST--
Fills and copies of a 1D image of a buffer touch only their pixels
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$buffer = cl_create_buffer($context, 0, 32);
$view = byte_image($context, CL_MEM_OBJECT_IMAGE1D_BUFFER, ['image_width' => 8, 'buffer' => $buffer]);
$pixel = fn (string $bytes) => strtr($bytes, '.', "\0");

cl_enqueue_fill_image($queue, $view, [97, 98, 99, 100], [1], [2]);
check('fill', cl_enqueue_read_image($queue, $view), $pixel('....abcdabcd....................'));
$plain = byte_image($context, CL_MEM_OBJECT_IMAGE1D, ['image_width' => 2], 0, 'ABCDEFGH');
cl_enqueue_copy_image($queue, $plain, $view, [1], [7], [1]);
$other = cl_create_buffer($context, 0, 32);
cl_enqueue_copy_image_to_buffer($queue, $view, $other, [2], [6], 4);
check('copies', cl_enqueue_read_buffer($queue, $other), $pixel('....abcd................EFGH....'));
?>
--EXPECT--
fill: ok
copies: ok
