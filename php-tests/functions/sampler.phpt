--TEST--
A sampler tells its modes, and a kernel reads and writes images through them
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
check_has('info', cl_get_sampler_info(cl_create_sampler($context, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR)), [
    'context' => $context,
    'normalized_coords' => 0,
    'addressing_mode' => CL_ADDRESS_CLAMP_TO_EDGE,
    'filter_mode' => CL_FILTER_LINEAR,
]);

$kernel = build_kernel($context, '
    kernel void pick(read_only image2d_t in, sampler_t how, float x, write_only image2d_t out)
    { write_imagef(out, (int2)(0, 0), read_imagef(in, how, (float2)(x, 0.5f))); }', 'pick');
$row = ['image_type' => CL_MEM_OBJECT_IMAGE2D, 'image_width' => 2, 'image_height' => 1];
$in = cl_create_image($context, CL_MEM_READ_ONLY, [CL_RGBA, CL_FLOAT], $row, pack('f*', 2, 0, 0, 0, 4, 0, 0, 0));
$out = cl_create_image($context, CL_MEM_WRITE_ONLY, [CL_RGBA, CL_FLOAT], $row);
$pick = function (float $x, mixed ...$modes) use ($context, $queue, $kernel, $in, $out): float {
    launch($queue, $kernel, [$in, cl_create_sampler($context, ...$modes), $x, $out]);
    return unpack('f', cl_enqueue_read_image($queue, $out))[1];
};
check('edge', $pick(9, false, CL_ADDRESS_CLAMP_TO_EDGE), 4.0);
check('border', $pick(9, false, CL_ADDRESS_CLAMP), 0.0);
check('repeat', $pick(1.25, true, CL_ADDRESS_REPEAT), 2.0);
check('linear', $pick(1, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR), 3.0);
?>
--EXPECT--
info: ok
edge: ok
border: ok
repeat: ok
linear: ok
