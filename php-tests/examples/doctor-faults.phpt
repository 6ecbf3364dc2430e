--TEST--
doctor.php fails with advice where the extension, a driver or the wanted device is missing
--FILE--
<?php
require __DIR__ . '/../common.inc';

$doctor = __DIR__ . '/../../examples/doctor.php';
[$status, $output] = run_php(['-n', $doctor]);
check('no extension', [$status, str_contains($output, 'extension=opencl.so')], [1, true]);

// This folder has no .icd file.
[$status, $output] = run_php([$doctor], ['OCL_ICD_VENDORS' => __DIR__ . '/']);
check('no driver', [$status, str_contains($output, "Loaded drivers\n  none\nDevices\n  none\n")], [1, true]);
check('advice', preg_match('/NVIDIA: .*\n  AMD: .*\n  Intel: .*\n  no GPU: pocl-opencl-icd/', $output), 1);
check('what still works', str_contains($output, 'none: arrays and models run on the processor'), true);
check('no warning', str_contains($output, 'Warning'), false);

[$status, $output] = run_php([$doctor], ['OPENCL_DEVICE' => 'abacus']);
check('no such device', [$status, preg_match('/Default device\n  none: .*abacus/', $output)], [1, 1]);
?>
--EXPECT--
no extension: ok
no driver: ok
advice: ok
what still works: ok
no warning: ok
no such device: ok
