--TEST--
A mapped part of each image type reads and writes as rows with no padding
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/images.inc';

[$context, $queue] = setup();
foreach (array_keys(IMAGE_TYPES) as $type) {
    $sample = new SampleImage($context, $type);
    [$image, $part, [$columns, $rows]] = [$sample->handle, $sample->part(), $sample->region];
    $mapped = cl_enqueue_map_image($queue, $image, CL_MAP_READ | CL_MAP_WRITE, $sample->origin, $sample->region);
    $pitches = [4 * $columns, 4 * $columns * $rows];
    check("$type read", [$mapped->read(), [$mapped->rowPitch, $mapped->slicePitch]], [$part, $pitches]);
    $mapped->write(strrev($part));
    cl_enqueue_unmap_mem_object($queue, $image, $mapped);
    check("$type write", cl_enqueue_read_image($queue, $image), $sample->withPart(strrev($part)));
}
?>
--EXPECT--
image1d_t read: ok
image1d_t write: ok
image1d_buffer_t read: ok
image1d_buffer_t write: ok
image1d_array_t read: ok
image1d_array_t write: ok
image2d_t read: ok
image2d_t write: ok
image2d_array_t read: ok
image2d_array_t write: ok
image3d_t read: ok
image3d_t write: ok
