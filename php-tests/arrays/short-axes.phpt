--TEST--
Short axes, stencils and clipped positions fuse into one kernel
--INI--
opencl.array_backend=device
--FILE--
<?php require __DIR__ . '/short-axes.inc'; ?>
--EXPECT--
as in NumPy: ok
each is one launch: ok
positions just past their bounds: ok
