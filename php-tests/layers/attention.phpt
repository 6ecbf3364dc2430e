--TEST--
NN::attention() agrees with PyTorch's definitions in NumPy
--FILE--
<?php
require __DIR__ . '/layers.inc';
compare_layers('attention');
?>
--EXPECT--
33 cases
