--TEST--
doctor.php tries every device, and says which is the default and why
--FILE--
<?php
require __DIR__ . '/../common.inc';

$doctor = __DIR__ . '/../../examples/doctor.php';
$device = OpenCL\Context::default()->device;
[$status, $output] = run_php([$doctor]);
check('status', $status, 0);
check('loader', preg_match('~^Loader\n  /.*libOpenCL~m', $output), 1);
check('devices that work', substr_count($output, ": runs a kernel\n"), count(OpenCL\Device::all()));
check('default', str_contains($output, "Default device\n  $device->name\n  because it "), true);

[, $output] = run_php([$doctor], ['OPENCL_DEVICE' => $device->kind]);
check('by variable', str_contains($output, "match \"$device->kind\", from OPENCL_DEVICE"), true);
[, $output] = run_php(['-d', "opencl.device=$device->kind", $doctor], ['OPENCL_DEVICE' => 'abacus']);
check('by setting', str_contains($output, 'from the setting opencl.device'), true);
?>
--EXPECT--
status: ok
loader: ok
devices that work: ok
default: ok
by variable: ok
by setting: ok
