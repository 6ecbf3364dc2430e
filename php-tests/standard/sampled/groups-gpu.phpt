--TEST--
Masks, groups, sets, statistics and scans agree with NumPy on a case of each, in GPU-shaped kernels
--SKIPIF--
<?php require __DIR__ . '/../standard.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/../standard.inc';
check_standard('100', '0', '--sample', 'masks', 'groups', 'sets', 'statistics', 'scans');
?>
--EXPECT--
masks: 6 of 6 right
groups: 15 of 15 right
sets: 8 of 8 right
statistics: 6 of 6 right
scans: 6 of 6 right
