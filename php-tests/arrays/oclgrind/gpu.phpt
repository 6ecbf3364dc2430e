--TEST--
Every GPU-shaped kernel is clean under Oclgrind, with race detection
--FILE--
<?php
require __DIR__ . '/../every_kernel.inc';
check_under_oclgrind('gpu');
?>
--EXPECT--
Oclgrind Simulator: 30 of 30 right
all right
