--TEST--
Random programs agree with NumPy 2 on the host
--INI--
opencl.array_backend=host
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
compare_with_numpy(0, 1500);
?>
--EXPECT--
1500 of 1500 programs agree with NumPy
