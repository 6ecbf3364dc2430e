--TEST--
Every CPU-shaped kernel is right across its tiles
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=device
opencl.array_kernels=cpu
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/every_kernel.inc';
check_every_kernel();
?>
--EXPECT--
36 of 36 right
