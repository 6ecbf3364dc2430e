--TEST--
Masks, groups, sets, statistics and scans agree with NumPy on a case of each
--FILE--
<?php
require __DIR__ . '/../standard.inc';
check_standard('0', '0', '--sample', 'masks', 'groups', 'sets', 'statistics', 'scans');
?>
--EXPECT--
masks: 6 of 6 right
groups: 15 of 15 right
sets: 8 of 8 right
statistics: 6 of 6 right
scans: 6 of 6 right
