--TEST--
A wait behind an unset user event fails at once, and works when the event is set
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
[$other, $buffer] = [cl_create_command_queue($context), cl_create_buffer($context, 0, 4)];
$gate = cl_create_user_event($context);
cl_enqueue_write_buffer($queue, $buffer, 'abcd', 0, false, [$gate], $written);
$mapping = cl_enqueue_map_buffer($queue, $buffer, blocking: false);
cl_enqueue_read_buffer($queue, $buffer, blocking: false, event: $read);
$waits = [
    'finish' => fn () => cl_finish($queue),
    'the event itself' => fn () => cl_wait_for_events([$gate]),
    'its dependant' => fn () => cl_wait_for_events([$written]),
    'later in the queue' => fn () => cl_enqueue_read_buffer($queue, $buffer),
    'from another queue' => fn () => cl_enqueue_read_buffer($other, $buffer, wait_for: [$written]),
    'data' => fn () => cl_get_event_data($read),
    'mapping' => fn () => $mapping->read(),
];
array_map(fn ($label) => outcome($label, $waits[$label], 'user event'), array_keys($waits));
check('another queue goes on', cl_enqueue_read_buffer($other, $buffer), "\0\0\0\0");
cl_set_user_event_status($gate, CL_COMPLETE);
check('once set', array_values(array_map(fn ($wait) => $wait(), $waits)), [true, true, true, 'abcd', 'abcd', 'abcd', 'abcd']);
?>
--EXPECT--
finish: INVALID_OPERATION
the event itself: INVALID_OPERATION
its dependant: INVALID_OPERATION
later in the queue: INVALID_OPERATION
from another queue: INVALID_OPERATION
data: INVALID_OPERATION
mapping: OpenCL\Exception
another queue goes on: ok
once set: ok
