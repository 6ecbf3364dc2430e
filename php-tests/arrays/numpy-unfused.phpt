--TEST--
Without fusion each step is a kernel, and random programs still agree with NumPy 2
--INI--
opencl.array_backend=device
opencl.array_fusion=0
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$a = NDArray::from([1.0, 2.0], DType::Float32);
check('a kernel for each step', growth('kernels_launched', fn () => ($a + 1) * $a - 2), 3);
compare_with_numpy(200, 20, 5);
?>
--EXPECT--
a kernel for each step: ok
20 of 20 programs agree with NumPy
