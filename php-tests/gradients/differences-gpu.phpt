--TEST--
The gradients of random programs agree with finite differences, in GPU-shaped kernels
--SKIPIF--
<?php require __DIR__ . '/../layers/layers.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/programs.inc';

check_by_differences(1, 12);
?>
--EXPECT--
11 agree, 0 differ, 1 are not smooth
