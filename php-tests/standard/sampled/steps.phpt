--TEST--
Element-wise functions, shapes, reductions and products agree with NumPy on a case of each
--FILE--
<?php
require __DIR__ . '/../standard.inc';
check_standard('0', '0', '--sample', 'elementwise', 'shapes', 'reductions', 'products');
?>
--EXPECT--
elementwise: 37 of 37 right
shapes: 25 of 25 right
reductions: 12 of 12 right
products: 11 of 11 right
