--TEST--
An Event waits, tells whether it is complete, and times its command
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = new OpenCL\Context(profiling: true);
$y = $gpu->buffer(1000);
$saxpy = $gpu->build(SAXPY)->kernel('saxpy');
$gate = cl_create_user_event($gpu);
cl_enqueue_barrier($gpu, [$gate]);
$event = $saxpy->run([1, $y, $y], 1000);
check('behind a user event', $event->isComplete(), false);
print_r($event);
cl_set_user_event_status($gate, CL_COMPLETE);
$event->wait();
check('after wait()', $event->isComplete(), true);
print_r($event);
$times = cl_get_event_profiling_info($event);
check('seconds', $event->duration(), ($times['command_end'] - $times['command_start']) / 1e9);

$polled = $saxpy->run([1, $y, $y], 1000);
while (!$polled->isComplete()) {
    usleep(100);
}
$last = $saxpy->run([1, $y, $y], 1000);
$gpu->finish();
check('after finish()', $last->isComplete(), true);
check('as a callback result', array_map($saxpy->run(...), [[1, $y, $y]], [1])[0]->duration() >= 0, true);

$plain = OpenCL\Context::default();
show_failure(fn () => $plain->build(SAXPY)->kernel('saxpy')->run([1, null, null], 0)->duration());
?>
--EXPECT--
behind a user event: ok
OpenCL\Event Object
(
    [status] => queued
)
after wait(): ok
OpenCL\Event Object
(
    [status] => complete
)
seconds: ok
after finish(): ok
as a callback result: ok
OpenCL\Exception: clGetEventProfilingInfo() failed [PROFILING_INFO_NOT_AVAILABLE]: the event is not from a queue with profiling enabled
