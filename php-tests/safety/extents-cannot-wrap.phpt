--TEST--
No offset, size, origin or pitch reaches outside its memory, however it wraps
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
[$a, $b] = [cl_create_buffer($context, 0, 256), cl_create_buffer($context, 0, 256)];
$image = byte_image($context, CL_MEM_OBJECT_IMAGE3D, ['image_width' => 4, 'image_height' => 4, 'image_depth' => 4]);
$mapping = cl_enqueue_map_buffer($queue, cl_create_buffer($context, 0, 256), CL_MAP_READ | CL_MAP_WRITE);
$bytes = str_repeat('x', 256);
$calls = [
    fn ($n) => cl_enqueue_read_buffer($queue, $a, $n, 1),
    fn ($n) => cl_enqueue_read_buffer($queue, $a, $n, $n),
    fn ($n) => cl_enqueue_write_buffer($queue, $a, 'xx', $n),
    fn ($n) => cl_enqueue_fill_buffer($queue, $a, 'x', $n, 2),
    fn ($n) => cl_enqueue_copy_buffer($queue, $a, $b, $n, 0, 2),
    fn ($n) => cl_enqueue_copy_buffer($queue, $a, $b, 0, $n, 2),
    fn ($n) => cl_enqueue_map_buffer($queue, $a, CL_MAP_READ, $n, 2),
    fn ($n) => cl_create_sub_buffer($a, 0, $n, $n),
    fn ($n) => $mapping->read(2, $n),
    fn ($n) => $mapping->write('xx', $n),
    fn ($n) => cl_enqueue_read_buffer_rect($queue, $a, [0, $n], [0], [4, 4]),
    fn ($n) => cl_enqueue_read_buffer_rect($queue, $a, [0], [0], [4, $n, 4]),
    fn ($n) => cl_enqueue_read_buffer_rect($queue, $a, [0], [0], [4, 5], $n),
    fn ($n) => cl_enqueue_write_buffer_rect($queue, $a, $bytes, [0], [0, 0, $n], [4, 4]),
    fn ($n) => cl_enqueue_write_buffer_rect($queue, $a, $bytes, [0], [0], [4, 5], host_row_pitch: $n),
    fn ($n) => cl_enqueue_copy_buffer_rect($queue, $a, $b, [0], [0], [4, 1, 5], dst_slice_pitch: $n),
    fn ($n) => cl_enqueue_read_image($queue, $image, [0, $n], [1, 2]),
    fn ($n) => cl_enqueue_write_image($queue, $image, $bytes, row_pitch: $n),
    fn ($n) => cl_enqueue_write_image($queue, $image, $bytes, slice_pitch: $n),
    fn ($n) => cl_enqueue_fill_image($queue, $image, [0, 0, 0, 0], [1], [$n]),
    fn ($n) => cl_enqueue_map_image($queue, $image, CL_MAP_READ, [0, 0, 1], [1, 1, $n]),
    fn ($n) => cl_enqueue_copy_image($queue, $image, $image, [0], [$n], [1]),
    fn ($n) => cl_enqueue_copy_image_to_buffer($queue, $image, $a, [0], [4, 4], $n),
    fn ($n) => cl_enqueue_copy_buffer_to_image($queue, $a, $image, $n, [0], [4, 4]),
    fn ($n) => byte_image($context, CL_MEM_OBJECT_IMAGE2D, [
        'image_width' => 4, 'image_height' => 4, 'image_row_pitch' => $n,
    ], 0, $bytes),
];
$refused = 0;
foreach ($calls as $index => $call) {
    foreach ([-1, PHP_INT_MIN, 256, 1 << 32, 1 << 62, PHP_INT_MAX] as $number) {
        try {
            $call($number);
            echo "call $index accepts $number\n";
        } catch (ValueError) {
            $refused++;
        }
    }
}
check('refused', $refused, 6 * count($calls));
check('untouched', cl_enqueue_read_buffer($queue, $a) . cl_enqueue_read_image($queue, $image), str_repeat("\0", 512));
?>
--EXPECT--
refused: ok
untouched: ok
