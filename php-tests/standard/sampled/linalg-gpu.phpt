--TEST--
Linalg's functions agree with NumPy on a case of each, in GPU-shaped kernels
--SKIPIF--
<?php require __DIR__ . '/../standard.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/../standard.inc';
check_standard('100', '0', '--sample', 'linalg');
?>
--EXPECT--
linalg: 34 of 34 right
