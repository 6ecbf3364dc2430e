--TEST--
Large reductions by group are right
--FILE--
<?php require __DIR__ . '/groups-large.inc'; ?>
--EXPECT--
as in NumPy: ok
