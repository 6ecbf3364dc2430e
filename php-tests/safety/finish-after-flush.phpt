--TEST--
cl_finish() waits for commands that were flushed before it
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
keep_busy($context, $queue);
cl_enqueue_marker($queue, null, $last);
cl_flush($queue);
cl_finish($queue);
check('complete', cl_get_event_info($last, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
?>
--EXPECT--
complete: ok
