--TEST--
The oclgrind command finds a kernel's overrun, with its line
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('Oclgrind'); ?>
--FILE--
<?php
$script = '$gpu = OpenCL\Context::default();
    $shift = $gpu->build("kernel void shift(global int *p)\n{\n    p[get_global_id(0) + 1] = 0;\n}")->kernel("shift");
    $shift->run([$gpu->buffer(4, "int")], global: 4)->wait();';
putenv('OPENCL_DEVICE');
putenv('OPENCL_DYLIB_PATH');
passthru('oclgrind ' . escapeshellarg(PHP_BINARY) . ' -r ' . escapeshellarg($script) . ' 2>&1');
?>
--EXPECTF--
Invalid write of size 4 %aKernel: shift%aAt line 3%a
