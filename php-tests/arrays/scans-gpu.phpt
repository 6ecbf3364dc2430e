--TEST--
Scans and rolls are right where they fuse, in kernels for a GPU
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php require __DIR__ . '/scans.inc'; ?>
--EXPECT--
as in NumPy: ok
a running sum of weights never falls: ok
