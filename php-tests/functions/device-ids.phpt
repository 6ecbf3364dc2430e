--TEST--
cl_get_device_ids() selects by platform and type, and one device is one resource
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

$device = test_device();
['platform' => $platform, 'type' => $type] = cl_get_device_info($device);
check('its platform is listed', in_array($platform, cl_get_platform_ids(), true), true);
check('all', in_array($device, cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL), true), true);
check('by type', in_array($device, cl_get_device_ids($platform, $type), true), true);
check('one default', count(cl_get_device_ids()), 1);
check('the defaults', cl_get_device_ids(), cl_get_device_ids(null, CL_DEVICE_TYPE_DEFAULT));
show_failure(fn () => var_dump(cl_get_device_ids($platform, CL_DEVICE_TYPE_CUSTOM)));
show_failure(fn () => cl_get_device_ids($platform, 1 << 20));
?>
--EXPECT--
its platform is listed: ok
all: ok
by type: ok
one default: ok
the defaults: ok
Warning: cl_get_device_ids(): clGetDeviceIDs() failed [DEVICE_NOT_FOUND]
bool(false)
Warning: cl_get_device_ids(): clGetDeviceIDs() failed [INVALID_DEVICE_TYPE]
