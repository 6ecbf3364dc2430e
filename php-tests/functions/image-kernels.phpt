--TEST--
A kernel reads each image type
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/images.inc';

[$context, $queue] = setup();
$source = '';
foreach (IMAGE_TYPES as $type => [, , $fields]) {
    $position = ['1', '(int2)(1, 1)', '(int4)(1, 1, 1, 0)'][count($fields)];
    $source .= "kernel void from_$type(read_only $type image, global uint4 *out)
        { *out = read_imageui(image, $position); }\n";
}
$program = cl_create_program_with_source($context, $source);
cl_build_program($program);
foreach (array_keys(IMAGE_TYPES) as $type) {
    $sample = new SampleImage($context, $type);
    $out = int_buffer($context, [0, 0, 0, 0]);
    launch($queue, cl_create_kernel($program, "from_$type"), [$sample->handle, $out]);
    check("$type pixel", read_ints($queue, $out), array_values(unpack('C4', $sample->part())));
}
?>
--EXPECT--
image1d_t pixel: ok
image1d_buffer_t pixel: ok
image1d_array_t pixel: ok
image2d_t pixel: ok
image2d_array_t pixel: ok
image3d_t pixel: ok
