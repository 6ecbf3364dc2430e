--TEST--
The gradients of random programs, and the gradients of those, agree with finite differences
--INI--
opencl.array_backend=host
--FILE--
<?php
require __DIR__ . '/programs.inc';

check_by_differences(1, 3000);
?>
--EXPECTREGEX--
29\d\d agree, 0 differ, \d+ are not smooth
