--TEST--
An event's callback runs once, by the end of the next wait, with event, status and user data
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$calls = [];
$note = function (...$arguments) use (&$calls) {
    $calls[] = $arguments;
};
$gate = cl_create_user_event($context);
cl_enqueue_marker($queue, [$gate], $event);
cl_set_event_callback($event, CL_RUNNING, $note);
cl_set_event_callback($event, CL_COMPLETE, $note, 'data');
cl_flush($queue);
check('not yet', $calls, []);
cl_set_user_event_status($gate, CL_COMPLETE);
cl_finish($queue);
$expected = [[$event, CL_RUNNING, null], [$event, CL_COMPLETE, 'data']];
check('called', $calls, $expected);
cl_finish($queue);
check('once', $calls, $expected);

$calls = [];
cl_set_event_callback($failing = cl_create_user_event($context), CL_COMPLETE, $note);
cl_set_user_event_status($failing, -5);
cl_finish($queue);
check('an error is the status', $calls, [[$failing, -5, null]]);
check_failure('queued', fn () => cl_set_event_callback($event, CL_QUEUED, $note), 'Argument #2 ($status)');
?>
--EXPECT--
not yet: ok
called: ok
once: ok
an error is the status: ok
queued: ok
