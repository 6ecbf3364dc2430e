--TEST--
Random programs agree with NumPy 2, in GPU-shaped kernels
--SKIPIF--
<?php require __DIR__ . '/arrays.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
compare_with_numpy(100, 50, 5);
?>
--EXPECT--
50 of 50 programs agree with NumPy
