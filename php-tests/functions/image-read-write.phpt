--TEST--
Each image type is read, written and filled, whole and in part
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
    [$image, $origin, $region] = [$sample->handle, $sample->origin, $sample->region];
    check("$type whole", cl_enqueue_read_image($queue, $image), $sample->bytes);
    check("$type part", cl_enqueue_read_image($queue, $image, $origin, $region), $sample->part());

    $part = strrev($sample->part());
    cl_enqueue_write_image($queue, $image, $part, $origin, $region);
    check("$type write", cl_enqueue_read_image($queue, $image), $sample->withPart($part));

    cl_enqueue_fill_image($queue, $image, [97, 98, 99, 100], $origin, $region);
    $filled = $sample->withPart(str_repeat('abcd', array_product($region)));
    check("$type fill", cl_enqueue_read_image($queue, $image), $filled);
}
?>
--EXPECT--
image1d_t whole: ok
image1d_t part: ok
image1d_t write: ok
image1d_t fill: ok
image1d_buffer_t whole: ok
image1d_buffer_t part: ok
image1d_buffer_t write: ok
image1d_buffer_t fill: ok
image1d_array_t whole: ok
image1d_array_t part: ok
image1d_array_t write: ok
image1d_array_t fill: ok
image2d_t whole: ok
image2d_t part: ok
image2d_t write: ok
image2d_t fill: ok
image2d_array_t whole: ok
image2d_array_t part: ok
image2d_array_t write: ok
image2d_array_t fill: ok
image3d_t whole: ok
image3d_t part: ok
image3d_t write: ok
image3d_t fill: ok
