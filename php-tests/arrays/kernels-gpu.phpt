--TEST--
Every GPU-shaped kernel is right across its tiles
--SKIPIF--
<?php require __DIR__ . '/arrays.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/every_kernel.inc';
check_every_kernel();
?>
--EXPECT--
36 of 36 right
