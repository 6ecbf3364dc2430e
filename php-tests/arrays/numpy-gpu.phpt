--TEST--
Random programs agree with NumPy 2, in GPU-shaped kernels
--INI--
opencl.array_kernels=gpu
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
compare_with_numpy(100, 20);
?>
--EXPECT--
20 of 20 programs agree with NumPy
