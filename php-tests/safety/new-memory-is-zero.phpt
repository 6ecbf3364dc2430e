--TEST--
New buffers and images read as zeros, and so do the gaps in a read
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$dirty = [];
foreach ([0, CL_MEM_ALLOC_HOST_PTR, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR] as $flags) {
    foreach ([1, 1000, 256 << 10, (256 << 10) + 1, 1 << 20] as $size) {
        cl_enqueue_read_buffer($queue, cl_create_buffer($context, $flags, $size, str_repeat('X', $size)));
        if (cl_enqueue_read_buffer($queue, cl_create_buffer($context, $flags, $size)) !== str_repeat("\0", $size)) {
            $dirty[] = "buffer of $size with flags $flags";
        }
    }
    foreach ([CL_MEM_OBJECT_IMAGE1D => 1, CL_MEM_OBJECT_IMAGE2D => 5, CL_MEM_OBJECT_IMAGE3D => 15] as $type => $rows) {
        $desc = ['image_width' => 7, 'image_height' => 5, 'image_depth' => 3];
        cl_enqueue_read_image($queue, byte_image($context, $type, $desc, $flags, str_repeat('X', 28 * $rows)));
        if (cl_enqueue_read_image($queue, byte_image($context, $type, $desc, $flags)) !== str_repeat("\0", 28 * $rows)) {
            $dirty[] = "image of type $type with flags $flags";
        }
    }
}
check('new memory', $dirty, []);

$buffer = cl_create_buffer($context, 0, 4, 'abcd');
$freed = array_map(fn () => str_repeat('X', 12), range(1, 100));
$freed = null;
$gapped = cl_enqueue_read_buffer_rect($queue, $buffer, [0], [2], [2, 2], host_row_pitch: 8);
check('gaps in a rectangle', $gapped, "\0\0ab\0\0\0\0\0\0cd");
check('invalidated mapping', cl_enqueue_map_buffer($queue, $buffer, CL_MAP_WRITE_INVALIDATE_REGION)->read(), 'abcd');
?>
--EXPECT--
new memory: ok
gaps in a rectangle: ok
invalidated mapping: ok
