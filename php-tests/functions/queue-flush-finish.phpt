--TEST--
cl_flush() starts the commands, and cl_finish() waits for them
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, 32 << 20);
$status = fn ($event) => cl_get_event_info($event, CL_EVENT_COMMAND_EXECUTION_STATUS);

cl_enqueue_fill_buffer($queue, $buffer, 'a', event: $event);
check('flush', cl_flush($queue), true);
while ($status($event) > CL_COMPLETE) {
    usleep(100);
}
check('ends with no wait', $status($event), CL_COMPLETE);

cl_enqueue_fill_buffer($queue, $buffer, 'b', event: $event);
check('finish', [cl_finish($queue), $status($event)], [true, CL_COMPLETE]);
?>
--EXPECT--
flush: ok
ends with no wait: ok
finish: ok
