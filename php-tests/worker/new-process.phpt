--TEST--
A process that has used a driver can start one that uses it too
--FILE--
<?php
require __DIR__ . '/worker.inc';
echo triple('objects'), "\n";
at_both_levels('echo triple($level);');
echo triple('functions'), "\n";
?>
--EXPECT--
[3,6,9]
functions:
[3,6,9]
exit status 0
objects:
[3,6,9]
exit status 0
[3,6,9]
