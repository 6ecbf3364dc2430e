--TEST--
Random programs agree with NumPy 2, in CPU-shaped kernels
--INI--
opencl.array_backend=device
opencl.array_kernels=cpu
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
compare_with_numpy(0, 60, 5);
?>
--EXPECT--
60 of 60 programs agree with NumPy
