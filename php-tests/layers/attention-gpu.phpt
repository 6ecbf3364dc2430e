--TEST--
NN::attention() agrees with PyTorch's definitions in NumPy, in GPU-shaped kernels
--SKIPIF--
<?php require __DIR__ . '/layers.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/layers.inc';
compare_layers('attention');
?>
--EXPECT--
33 cases
