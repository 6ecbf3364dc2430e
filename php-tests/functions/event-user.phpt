--TEST--
A command waits for a user event, and markers and barriers wait for commands
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$gate = cl_create_user_event($context);
check_has('user event', cl_get_event_info($gate), [
    'command_queue' => null,
    'command_type' => CL_COMMAND_USER,
    'command_execution_status' => CL_SUBMITTED,
    'context' => $context,
]);
$buffer = int_buffer($context, [1]);
cl_enqueue_write_buffer($queue, $buffer, pack('l', 2), blocking: false, wait_for: [$gate], event: $written);

[$second, $third, $fourth] = array_map(fn () => cl_create_command_queue($context), range(1, 3));
cl_enqueue_marker($second, [$written], $marker);
cl_enqueue_barrier($third, [$written], $barrier);
cl_enqueue_wait_for_events($fourth, [$written]);
cl_enqueue_read_buffer($fourth, $buffer, blocking: false, event: $read);
array_map(cl_flush(...), [$queue, $second, $third, $fourth]);

$events = [$written, $marker, $barrier, $read];
$all = fn ($key) => array_column(array_map(cl_get_event_info(...), $events), $key);
check('queues', $all('command_queue'), [$queue, $second, $third, $fourth]);
$types = [CL_COMMAND_WRITE_BUFFER, CL_COMMAND_MARKER, CL_COMMAND_BARRIER, CL_COMMAND_READ_BUFFER];
check('types', $all('command_type'), $types);
check('waiting', min($all('command_execution_status')) > CL_RUNNING, true);
cl_set_user_event_status($gate, CL_COMPLETE);
check('wait', [cl_wait_for_events($events), $all('command_execution_status')], [true, array_fill(0, 4, CL_COMPLETE)]);
check('the read came after the write', cl_get_event_data($read), pack('l', 2));
check_failure('set twice', fn () => cl_set_user_event_status($gate, CL_COMPLETE), '[INVALID_OPERATION]');
?>
--EXPECT--
user event: ok
queues: ok
types: ok
waiting: ok
wait: ok
the read came after the write: ok
set twice: ok
