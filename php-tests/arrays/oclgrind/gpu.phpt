--TEST--
Every GPU-shaped kernel is clean under Oclgrind, with race detection
--SKIPIF--
<?php require __DIR__ . '/../../common.inc'; skip_without('Oclgrind'); ?>
--INI--
opencl.array_backend=device
--FILE--
<?php
require __DIR__ . '/../every_kernel.inc';
check_under_oclgrind('gpu');
?>
--EXPECT--
Oclgrind Simulator: 36 of 36 right
all right
