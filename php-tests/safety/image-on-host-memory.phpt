--TEST--
An image made with CL_MEM_USE_HOST_PTR has room for the rows that a driver pads
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$desc = ['image_width' => 3, 'image_height' => 41];
$bytes = counting_bytes(4 * 3 * 41);
$image = byte_image($context, CL_MEM_OBJECT_IMAGE2D, $desc, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, $bytes);
check('flags', cl_get_mem_object_info($image, CL_MEM_FLAGS), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR);
check('read', cl_enqueue_read_image($queue, $image), $bytes);
cl_enqueue_write_image($queue, $image, strrev($bytes));
check('mapped', cl_enqueue_map_image($queue, $image)->read(), strrev($bytes));
?>
--EXPECT--
flags: ok
read: ok
mapped: ok
