--TEST--
A user event that nothing can set any more fails, so its callbacks and its commands hold nothing back
--FILE--
<?php
require __DIR__ . '/safety.inc';
$context = cl_create_context(OpenCL\Context::default()->device);
$queue = cl_create_command_queue($context);
$handles = cl_stats()['live_handles'];
$print = fn ($event, $status) => print(cl_error_name($status) . "\n");
foreach (['released', 'dropped'] as $how) {
    foreach ([0, 1, 2] as $callbacks) {
        $gate = cl_create_user_event($context);
        for ($i = 0; $i < $callbacks; $i++) {
            cl_set_event_callback($gate, CL_COMPLETE, $print);
        }
        cl_enqueue_fill_buffer($queue, cl_create_buffer($context, 0, 4), 'abcd', wait_for: [$gate]);
        $how === 'released' ? cl_release($gate) : $gate = null;
        outcome("$how with $callbacks", fn () => cl_finish($queue));
        check('handles', cl_stats()['live_handles'], $handles);
    }
}

// These can still be set: one by the script, and one by a callback that is due.
$buffer = cl_create_buffer($context, 0, 4);
$gate = cl_create_user_event($context);
cl_set_event_callback($gate, CL_COMPLETE, $print);
cl_enqueue_fill_buffer($queue, $buffer, 'kept', wait_for: [$gate]);
outcome('kept', fn () => cl_finish($queue));
cl_set_user_event_status($gate, CL_COMPLETE);
echo cl_enqueue_read_buffer($queue, $buffer), "\n";

$gate = cl_create_user_event($context);
cl_enqueue_fill_buffer($queue, $buffer, 'self', wait_for: [$gate]);
cl_set_event_callback($gate, CL_COMPLETE, $print);
cl_set_event_callback($gate, CL_SUBMITTED, fn ($event) => cl_set_user_event_status($event, CL_COMPLETE));
$gate = null;
echo cl_enqueue_read_buffer($queue, $buffer), "\n";
?>
--EXPECT--
released with 0: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
handles: ok
INVALID_EVENT
released with 1: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
handles: ok
INVALID_EVENT
INVALID_EVENT
released with 2: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
handles: ok
dropped with 0: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
handles: ok
INVALID_EVENT
dropped with 1: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
handles: ok
INVALID_EVENT
INVALID_EVENT
dropped with 2: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
handles: ok
kept: INVALID_OPERATION
SUCCESS
kept
SUCCESS
self
