--TEST--
The graphs that exporters make equal onnxruntime, in GPU-shaped kernels
--SKIPIF--
<?php require __DIR__ . '/../layers/layers.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/onnx.inc';

check_graphs(29);
?>
--EXPECTF--
%d graphs
