--TEST--
Each image type is copied to an image, to a buffer and from one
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
    [$origin, $region, $part] = [$sample->origin, $sample->region, $sample->part()];

    $blank = new SampleImage($context, $type, blank: true);
    cl_enqueue_copy_image($queue, $sample->handle, $blank->handle, $origin, [], $region);
    check("$type to image", cl_enqueue_read_image($queue, $blank->handle, [], $region), $part);

    $buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, 4 + strlen($part));
    cl_enqueue_copy_image_to_buffer($queue, $sample->handle, $buffer, $origin, $region, 4);
    check("$type to buffer", cl_enqueue_read_buffer($queue, $buffer), "\0\0\0\0$part");

    $blank = new SampleImage($context, $type, blank: true);
    cl_enqueue_copy_buffer_to_image($queue, $buffer, $blank->handle, 4, $origin, $region);
    check("$type from buffer", cl_enqueue_read_image($queue, $blank->handle), $blank->withPart($part));
}
?>
--EXPECT--
image1d_t to image: ok
image1d_t to buffer: ok
image1d_t from buffer: ok
image1d_buffer_t to image: ok
image1d_buffer_t to buffer: ok
image1d_buffer_t from buffer: ok
image1d_array_t to image: ok
image1d_array_t to buffer: ok
image1d_array_t from buffer: ok
image2d_t to image: ok
image2d_t to buffer: ok
image2d_t from buffer: ok
image2d_array_t to image: ok
image2d_array_t to buffer: ok
image2d_array_t from buffer: ok
image3d_t to image: ok
image3d_t to buffer: ok
image3d_t from buffer: ok
