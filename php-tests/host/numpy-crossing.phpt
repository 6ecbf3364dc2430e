--TEST--
Random programs agree with NumPy 2 when their steps go back and forth between the host and the device
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=auto
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
compare_with_numpy(1000, 60, 5, crosses: true);
?>
--EXPECT--
60 of 60 programs agree with NumPy
