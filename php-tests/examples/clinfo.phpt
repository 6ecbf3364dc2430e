--TEST--
examples/clinfo.php lists every device, and says what to install where there is no driver
--FILE--
<?php
require __DIR__ . '/../common.inc';

$script = __DIR__ . '/../../examples/clinfo.php';
[$status, $output] = run_php([$script]);
preg_match_all('/^  Device \d+\.\d+: (.*)$/m', $output, $names);
check('status', $status, 0);
check('devices', $names[1], array_column(OpenCL\Device::all(), 'name'));
$sizes = implode(', ', cl_get_device_info(test_device(), CL_DEVICE_MAX_WORK_ITEM_SIZES));
check('a list', preg_match("/^    max_work_item_sizes +$sizes$/m", $output), 1);
check('names with versions', preg_match('/^    opencl_c_all_versions .*OpenCL C 1\.2\.0/m', $output), 1);

[$status, $output] = run_php([$script], ['OCL_ICD_VENDORS' => __DIR__]);
check('no driver', [$status, str_contains($output, 'pocl-opencl-icd')], [1, true]);
?>
--EXPECT--
status: ok
devices: ok
a list: ok
names with versions: ok
no driver: ok
