--TEST--
Device agrees with the functions, and one device is one object
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$devices = OpenCL\Device::all();
$handles = array_merge(...array_map(fn ($p) => @cl_get_device_ids($p, CL_DEVICE_TYPE_ALL) ?: [], cl_get_platform_ids()));
check('names', array_column($devices, 'name'), array_map(fn ($d) => cl_get_device_info($d, CL_DEVICE_NAME), $handles));
check('the same objects again', OpenCL\Device::all(), $devices);
check('the best is one of them', in_array(OpenCL\Device::best(), $devices, true), true);
$kinds = array_column($devices, 'kind');
check('a GPU comes first', OpenCL\Device::best()->kind === 'gpu', in_array('gpu', $kinds));

[$device, $handle] = [$devices[0], $handles[0]];
check('info keys', array_keys($device->info()), array_keys(cl_get_device_info($handle)));
check('one query', $device->info(CL_DEVICE_MAX_COMPUTE_UNITS), cl_get_device_info($handle)['max_compute_units']);
check('an unknown query', $device->info(-1), null);
check('platform', $device->platformName, cl_get_platform_info($device->info(CL_DEVICE_PLATFORM), CL_PLATFORM_NAME));
$extensions = preg_split('/\s+/', trim($device->info(CL_DEVICE_EXTENSIONS)));
check('supports all it lists', array_filter($extensions, $device->supports(...)), $extensions);
check('but no part of a name', array_map($device->supports(...), ['cl_khr', '', ' ']), [false, false, false]);
?>
--EXPECT--
names: ok
the same objects again: ok
the best is one of them: ok
a GPU comes first: ok
info keys: ok
one query: ok
an unknown query: ok
platform: ok
supports all it lists: ok
but no part of a name: ok
