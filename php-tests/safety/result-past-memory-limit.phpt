--TEST--
A result that memory_limit has no room for is an error, not the end of the script
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$buffer = cl_create_buffer($context, 0, 32 << 20);
$image = byte_image($context, CL_MEM_OBJECT_IMAGE2D, ['image_width' => 2, 'image_height' => 2]);
$mapping = cl_enqueue_map_buffer($queue, $buffer);
ini_set('memory_limit', '16M');
$calls = [
    'read' => fn () => cl_enqueue_read_buffer($queue, $buffer),
    'read that does not block' => fn () => cl_enqueue_read_buffer($queue, $buffer, blocking: false),
    'rectangle' => fn () => cl_enqueue_read_buffer_rect($queue, $buffer, [0], [0], [1, 2], host_row_pitch: 1 << 38),
    'image' => fn () => cl_enqueue_read_image($queue, $image, row_pitch: 1 << 38),
    'mapping' => fn () => $mapping->read(),
    'unpack' => fn () => cl_unpack(CL_C_TYPE_CHAR, str_repeat('x', 2 << 20)),
    'pack' => fn () => cl_pack(OpenCL\Type::array('double16', 1 << 20), [[]]),
];
array_map(fn ($label) => outcome($label, $calls[$label], 'memory_limit'), array_keys($calls));
check('a smaller read', strlen(cl_enqueue_read_buffer($queue, $buffer, 4 << 20)), 4 << 20);

ini_set('memory_limit', '-1');
outcome('more than the machine has', $calls['image']);
outcome('more than the device has', fn () => cl_create_buffer($context, 0, 1 << 50), 'allows');
?>
--EXPECT--
read: warning
read that does not block: warning
rectangle: warning
image: warning
mapping: OpenCL\Exception
unpack: OpenCL\Exception
pack: OpenCL\Exception
a smaller read: ok
more than the machine has: warning
more than the device has: INVALID_BUFFER_SIZE
