--TEST--
A user event that is released unset fails, so its callback and its commands hold nothing back
--FILE--
<?php
require __DIR__ . '/safety.inc';
$context = cl_create_context(OpenCL\Context::default()->device);
$queue = cl_create_command_queue($context);
$handles = cl_stats()['live_handles'];
$gate = cl_create_user_event($context);
cl_set_event_callback($gate, CL_COMPLETE, fn ($event, $status) => print(cl_error_name($status) . "\n"));
cl_enqueue_fill_buffer($queue, cl_create_buffer($context, 0, 4), 'abcd', wait_for: [$gate]);
cl_release($gate);
outcome('finish', fn () => cl_finish($queue));
check('handles', cl_stats()['live_handles'], $handles);
?>
--EXPECT--
INVALID_EVENT
finish: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
handles: ok
