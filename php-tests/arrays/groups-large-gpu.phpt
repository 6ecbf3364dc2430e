--TEST--
Large reductions by group are right, in kernels for a GPU
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php require __DIR__ . '/groups-large.inc'; ?>
--EXPECT--
as in NumPy: ok
