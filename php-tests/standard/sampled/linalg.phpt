--TEST--
Linalg's functions agree with NumPy on a case of each
--FILE--
<?php
require __DIR__ . '/../standard.inc';
check_standard('0', '0', '--sample', 'linalg');
?>
--EXPECT--
linalg: 34 of 34 right
