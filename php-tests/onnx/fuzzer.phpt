--TEST--
Damaged models run or are refused, and nothing panics
--INI--
opencl.array_backend=host
--FILE--
<?php
$argv = ['fuzz-onnx.php', '24', '1000'];
require __DIR__ . '/../../tools/fuzz-onnx.php';
?>
--EXPECTF--
%d ran, %d were refused, 0 faults
