--TEST--
The layers of NN agree with PyTorch's definitions in NumPy
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/layers.inc';
compare_layers('layers');
?>
--EXPECT--
41 cases
