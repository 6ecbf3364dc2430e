--TEST--
Whether an image may view another is the driver's to say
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
[$context, $queue, $device] = setup();

$desc = ['image_type' => CL_MEM_OBJECT_IMAGE2D, 'image_width' => 4, 'image_height' => 2];
$image = cl_create_image($context, 0, [CL_RGBA, CL_UNORM_INT8], $desc, sample_bytes(32));
$view = fn (array $format, array $changes = []) => cl_create_image($context, 0, $format, ['mem_object' => $image] + $changes + $desc);
$failure = failure_of(function () use ($view, &$alias) {
    $alias = $view([CL_BGRA, CL_UNORM_INT8]);
});
// The driver's own refusal has no detail of ours.
$outcome = $alias ? cl_enqueue_read_image($queue, $alias) === sample_bytes(32) : str_ends_with($failure, ']');
check('it shares the pixels, or the driver refuses', $outcome ?: $failure, true);
check_failure('a larger view', fn () => $view([CL_RGBA, CL_UNORM_INT8], ['image_width' => 8]), 'as large as the one it views');
check_failure('larger pixels', fn () => $view([CL_RGBA, CL_FLOAT]), 'as large as the one it views');
?>
--EXPECT--
it shares the pixels, or the driver refuses: ok
a larger view: ok
larger pixels: ok
