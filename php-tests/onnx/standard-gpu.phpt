--TEST--
Every 23rd operator case of the onnx package passes or is refused, in GPU-shaped kernels
--SKIPIF--
<?php require __DIR__ . '/../layers/layers.inc'; skip_unless_groups_of_256(); skip_without('onnx 1.24'); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/onnx.inc';

check_standard_cases(23);
?>
--EXPECTF--
all: 97
passed: %d
with our types: %d
passed with our types: %d
