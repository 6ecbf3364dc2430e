--TEST--
Host pitches put gaps between an image's rows and slices
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/images.inc';

[$context, $queue] = setup();
$sample = new SampleImage($context, 'image3d_t');
$spread = copy_rectangle($sample->bytes, [0, 0, 0, 20, 80], str_repeat("\0", 360), [0, 0, 0, 24, 120], [20, 4, 3]);
$read = cl_enqueue_read_image($queue, $sample->handle, row_pitch: 24, slice_pitch: 120);
check('read', $read, substr($spread, 0, 2 * 120 + 4 * 24));

$blank = new SampleImage($context, 'image3d_t', blank: true);
cl_enqueue_write_image($queue, $blank->handle, $spread, row_pitch: 24, slice_pitch: 120);
check('write', cl_enqueue_read_image($queue, $blank->handle), $sample->bytes);

$blank = new SampleImage($context, 'image3d_t', blank: true);
cl_enqueue_write_image($queue, $blank->handle, substr($spread, 0, 2 * 120 + 3 * 24 + 20), row_pitch: 24, slice_pitch: 120);
check('write, with nothing after the last pixel', cl_enqueue_read_image($queue, $blank->handle), $sample->bytes);

// NVIDIA's driver refuses these pitches itself, and then the error is its bare code.
$odd = copy_rectangle($sample->bytes, [0, 0, 0, 20, 80], str_repeat("\0", 400), [0, 0, 0, 23, 101], [20, 4, 3]);
$read = @cl_enqueue_read_image($queue, $sample->handle, row_pitch: 23, slice_pitch: 101);
$isRefusedByDriver = $read === false && str_ends_with(error_get_last()['message'], '[INVALID_VALUE]');
check('read, any bytes apart', $isRefusedByDriver || $read === substr($odd, 0, 294), true);

$description = ['image_type' => CL_MEM_OBJECT_IMAGE3D, 'image_width' => 5, 'image_height' => 4, 'image_depth' => 3];
$description += ['image_row_pitch' => 24, 'image_slice_pitch' => 120];
$create = fn ($flags) => cl_create_image($context, $flags, RGBA_BYTES, $description, $spread);
check('create a copy', cl_enqueue_read_image($queue, $create(CL_MEM_COPY_HOST_PTR)), $sample->bytes);
check('create in place', cl_enqueue_read_image($queue, $create(CL_MEM_USE_HOST_PTR)), $sample->bytes);
?>
--EXPECT--
read: ok
write: ok
write, with nothing after the last pixel: ok
read, any bytes apart: ok
create a copy: ok
create in place: ok
