--TEST--
svd() is right for rank-deficient matrices on which faer's divide and conquer goes wrong
--FILE--
<?php
require __DIR__ . '/standard.inc';
check_standard('7005', '1', 'linalg.svd.one');
check_standard('7015', '1', 'linalg.svd.one');
?>
--EXPECT--
linalg.svd.one: 1 of 1 right
linalg.svd.one: 1 of 1 right
