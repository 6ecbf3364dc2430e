--TEST--
A device divides equally or by counts, and a part runs kernels
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless(has_sub_devices(...), 'sub-devices');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

$device = test_device();
$units = cl_get_device_info($device, CL_DEVICE_MAX_COMPUTE_UNITS);
$unitsOf = fn ($parts) => array_map(fn ($part) => cl_get_device_info($part, CL_DEVICE_MAX_COMPUTE_UNITS), $parts);

$parts = cl_create_sub_devices($device, [CL_DEVICE_PARTITION_EQUALLY, 1, 0], $errcode);
check('equally', [$unitsOf($parts), $errcode], [array_fill(0, $units, 1), CL_SUCCESS]);
check('keyed', count(cl_create_sub_devices($device, [CL_DEVICE_PARTITION_EQUALLY => 1])), $units);
$counts = [CL_DEVICE_PARTITION_BY_COUNTS, 1, $units - 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0];
check('by counts', $unitsOf(cl_create_sub_devices($device, $counts)), [1, $units - 1]);
check_has('a part', cl_get_device_info($parts[0]), [
    'parent_device' => $device,
    'partition_type' => [CL_DEVICE_PARTITION_EQUALLY, 1, 0],
]);
check_has('the whole', cl_get_device_info($device), ['parent_device' => null, 'partition_type' => []]);

$context = cl_create_context($parts[1]);
check('kernel', run_add(cl_create_command_queue($context), build_kernel($context, ADD_SOURCE, 'add')), [11, 12]);
$tooMany = fn () => cl_create_sub_devices($device, [CL_DEVICE_PARTITION_BY_COUNTS, $units, 1]);
check_failure('too many', $tooMany, '[INVALID_DEVICE_PARTITION_COUNT]');
?>
--EXPECT--
equally: ok
keyed: ok
by counts: ok
a part: ok
the whole: ok
kernel: ok
too many: ok
