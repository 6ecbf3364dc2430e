--TEST--
An out-of-order queue lets a command pass a waiting one, but not a barrier
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
$flag = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
skip_unless(fn () => device_has(CL_DEVICE_QUEUE_PROPERTIES, $flag), 'out-of-order queues');
?>
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
[$a, $b] = [int_buffer($context, [1]), int_buffer($context, [2])];
$gate = cl_create_user_event($context);

cl_enqueue_write_buffer($queue, $a, pack('l', 10), blocking: false, wait_for: [$gate]);
check('a read passes', read_ints($queue, $b), [2]);
cl_enqueue_barrier($queue);
cl_enqueue_copy_buffer($queue, $a, $b, event: $copied);
cl_flush($queue);
check('the copy waits', cl_get_event_info($copied, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING, true);
cl_set_user_event_status($gate, CL_COMPLETE);
cl_wait_for_events([$copied]);
check('it ran after the write', read_ints($queue, $b), [10]);
?>
--EXPECT--
a read passes: ok
the copy waits: ok
it ran after the write: ok
