--TEST--
Four workers answer rightly and keep running while one request in twenty dies
--SKIPIF--
<?php require __DIR__ . '/../../common.inc'; skip_without('php-fpm'); ?>
--FILE--
<?php
require __DIR__ . '/../worker.inc';
require __DIR__ . '/soak.inc';
$ledger = Worker\soak(400);
check('problems', $ledger->problems, []);
check('answers', array_sum(array_map(count(...), $ledger->kilobytes)), 400);
?>
--EXPECT--
problems: ok
answers: ok
