--TEST--
A large write copies no string, and a large read makes one
--INI--
memory_limit=128M
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$size = 48 << 20;
$data = str_repeat('0123456789abcdef', $size / 16);
$buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, $size);
$slack = 1 << 20;

cl_enqueue_write_buffer($queue, $buffer, $data);
check('write', memory_get_peak_usage() < $size + $slack, true);
$read = cl_enqueue_read_buffer($queue, $buffer);
check('read', [$read === $data, memory_get_peak_usage() < 2 * $size + $slack], [true, true]);
check_failure('no room for a third', fn () => cl_enqueue_read_buffer($queue, $buffer), 'memory_limit');
?>
--EXPECT--
write: ok
read: ok
no room for a third: ok
