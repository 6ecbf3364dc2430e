--TEST--
Sparse updates, systems of middling size and close keys are right, in kernels for a GPU
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php require __DIR__ . '/sparse-and-medium.inc'; ?>
--EXPECT--
as in NumPy: ok
a repeated row: ok
no step passes over the table: ok
