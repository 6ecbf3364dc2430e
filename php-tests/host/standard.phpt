--TEST--
Every family of functions agrees with NumPy on the host
--INI--
opencl.array_backend=host
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
require __DIR__ . '/../standard/standard.inc';
check_standard('100', '150');
?>
--EXPECT--
elementwise: 150 of 150 right
shapes: 150 of 150 right
masks: 150 of 150 right
reductions: 150 of 150 right
groups: 150 of 150 right
sets: 150 of 150 right
statistics: 150 of 150 right
scans: 150 of 150 right
products: 150 of 150 right
linalg: 150 of 150 right
fft: 150 of 150 right
