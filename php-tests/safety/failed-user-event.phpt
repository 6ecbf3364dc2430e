--TEST--
Commands behind a user event that fails, or that nothing can set, fail and do not run
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$buffer = cl_create_buffer($context, 0, 4, 'abcd');
$handles = cl_stats()['live_handles'];
$endings = ['failed' => fn ($gate) => cl_set_user_event_status($gate, -5), 'abandoned' => cl_release(...)];
foreach ($endings as $label => $end) {
    $gate = cl_create_user_event($context);
    cl_enqueue_fill_buffer($queue, $buffer, 'x', wait_for: [$gate, $gate]);
    cl_enqueue_marker($queue, [$gate], $marker);
    cl_enqueue_read_buffer($queue, $buffer, blocking: false, wait_for: [$marker], event: $read);
    $end($gate);
    outcome("$label: finish", fn () => cl_finish($queue), 'FILL_BUFFER');
    outcome("$label: data", fn () => cl_get_event_data($read));
    outcome("$label: new command", fn () => cl_enqueue_fill_buffer($queue, $buffer, 'y', wait_for: [$marker]));
    check("$label: queue works", cl_enqueue_read_buffer($queue, $buffer), 'abcd');
}
$gate = $marker = $read = null;
check('nothing is left', cl_stats()['live_handles'], $handles);
?>
--EXPECT--
failed: finish: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
failed: data: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
failed: new command: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
failed: queue works: ok
abandoned: finish: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
abandoned: data: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
abandoned: new command: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
abandoned: queue works: ok
nothing is left: ok
