--TEST--
A profiling queue gives a command's times in order, and another queue says why it cannot
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup(CL_QUEUE_PROFILING_ENABLE);
$kernel = build_kernel($context, ADD_SOURCE, 'add');
check('it runs kernels', run_add($queue, $kernel), [11, 12]);
cl_enqueue_nd_range_kernel($queue, $kernel, 2, event: $event);
cl_wait_for_events([$event]);
$info = cl_get_event_profiling_info($event);
$times = $sorted = [$info['command_queued'], $info['command_submit'], $info['command_start'], $info['command_end']];
sort($sorted);
check('in order', [$times, $times[0] < $times[3]], [$sorted, true]);
check('by name', cl_get_event_profiling_info($event, CL_PROFILING_COMMAND_END), $times[3]);

cl_enqueue_marker(cl_create_command_queue($context), event: $plain);
check_failure('not enabled', fn () => cl_get_event_profiling_info($plain), 'not from a queue with profiling enabled');
?>
--EXPECT--
it runs kernels: ok
in order: ok
by name: ok
not enabled: ok
