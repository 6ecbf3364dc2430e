--TEST--
An image on a sub-device works, or is refused as unsupported
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
if (OpenCL\Device::all() && cl_get_device_info(test_device(), CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2) {
    exit('skip the device has no sub-devices');
}
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
$context = cl_create_context(cl_create_sub_devices(test_device(), [CL_DEVICE_PARTITION_EQUALLY, 1])[0]);
$image = @byte_image($context, CL_MEM_OBJECT_IMAGE1D, ['image_width' => 1], 0, 'abcd');
check('image', $image
    ? cl_enqueue_read_image(cl_create_command_queue($context), $image) === 'abcd'
    : str_contains(error_get_last()['message'], 'does not support images'), true);
?>
--EXPECT--
image: ok
