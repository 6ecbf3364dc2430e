--TEST--
Each operator case of the onnx package passes, or is refused by name
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('onnx 1.24'); ?>
--FILE--
<?php
require __DIR__ . '/onnx.inc';

check_standard_cases();
?>
--EXPECT--
all: 2228
passed: 1917
with our types: 2009
passed with our types: 1882
