--TEST--
The stubs' docblocks name real parameters, and give the type of every resource and array
--FILE--
<?php
require __DIR__ . '/../common.inc';
require __DIR__ . '/surface.inc';

check('faults', without_extension('docblock_faults()'), []);
?>
--EXPECT--
faults: ok
