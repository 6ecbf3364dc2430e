--TEST--
An unmap may follow a map that has not run yet
--FILE--
<?php
require __DIR__ . '/../safety/safety.inc';
[$context, $queue] = setup();
$buffer = cl_create_buffer($context, 0, 4, 'abcd');
keep_busy($context, $queue);
$mapped = cl_enqueue_map_buffer($queue, $buffer, CL_MAP_WRITE, blocking: false);
check('unmapped', cl_enqueue_unmap_mem_object($queue, $buffer, $mapped), true);
check('unchanged', cl_enqueue_read_buffer($queue, $buffer), 'abcd');
?>
--EXPECT--
unmapped: ok
unchanged: ok
