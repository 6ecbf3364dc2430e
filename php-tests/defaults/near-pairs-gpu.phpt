--TEST--
cdist() is as exact for near pairs as for far ones, in kernels of the GPU shape
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/near-pairs.inc';
?>
--EXPECT--
every pair is within a few roundings of its own distance: ok
