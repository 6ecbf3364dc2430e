--TEST--
A read that cannot fit memory_limit throws
--FILE--
<?php
require __DIR__ . '/objects.inc';
$buffer = OpenCL\Context::default()->buffer(4 << 20);
ini_set('memory_limit', '32M');
show_failure(fn () => $buffer->toArray());
check('bytes fit', strlen($buffer->toBytes()), 16 << 20);
ini_set('memory_limit', '8M');
show_failure(fn () => $buffer->toBytes());
?>
--EXPECTF--
OpenCL\Exception: the result needs %d bytes, %s; toBytes() needs less
bytes fit: ok
OpenCL\Exception: the result needs 16777216 bytes, %s
