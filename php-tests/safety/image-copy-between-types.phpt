--TEST--
A copy from a 1D image array to a 2D image is right, or is refused as unsupported
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$bytes = counting_bytes(4 * 2 * 40);
$layers = byte_image($context, CL_MEM_OBJECT_IMAGE1D_ARRAY, ['image_width' => 2, 'image_array_size' => 40], 0, $bytes);
$flat = byte_image($context, CL_MEM_OBJECT_IMAGE2D, ['image_width' => 2, 'image_height' => 40]);
$copied = @cl_enqueue_copy_image($queue, $layers, $flat, [0], [0], [2, 40]);
check('pixels', cl_enqueue_read_image($queue, $flat), $copied ? $bytes : str_repeat("\0", 320));
check('reason', $copied || str_contains(error_get_last()['message'], 'does not support'), true);
?>
--EXPECT--
pixels: ok
reason: ok
