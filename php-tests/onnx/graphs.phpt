--TEST--
Spelled-out attention, changing shapes, loops, functions, windows, recurrent layers and classical models equal onnxruntime
--FILE--
<?php
require __DIR__ . '/onnx.inc';

check_graphs();
?>
--EXPECT--
304 graphs
