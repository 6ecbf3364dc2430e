--TEST--
Launches that nothing waits for do not pile up, except behind a user event
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$count = $gpu->build('kernel void count(global int *n, int turns) {
    uint x = n[1];
    for (int i = 0; i < turns; i++) x = x * x + i;
    n[1] = x;
    n[0]++;
}')->kernel('count');
$n = $gpu->buffer(2, 'int');
// The device is slower than the script, so without a bound it falls ever further behind.
for ($i = 0; $i < 1501; $i++) {
    $count->run([$n, 20_000], 1);
}
$marked = $count->run([$n, 20_000], 1);
for ($i = 0; $i < 1400; $i++) {
    $count->run([$n, 1], 1);
}
check('an early launch has ended unasked', cl_get_event_info($marked, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);

$gate = cl_create_user_event($gpu);
cl_enqueue_barrier($gpu, [$gate]);
for ($i = 0; $i < 1500; $i++) {
    $count->run([$n, 1], 1);
}
cl_set_user_event_status($gate, CL_COMPLETE);
check('all ran', $n->toArray()[0], 4402);
?>
--EXPECT--
an early launch has ended unasked: ok
all ran: ok
