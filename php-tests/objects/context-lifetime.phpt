--TEST--
Objects keep their context, and the last one releases every handle
--FILE--
<?php
require __DIR__ . '/objects.inc';
OpenCL\Context::default();
$before = cl_stats();
$gpu = new OpenCL\Context();
[$saxpy, $x, $y] = [$gpu->build(SAXPY)->kernel('saxpy'), $gpu->buffer([1, 2]), $gpu->buffer(2)];
unset($gpu);
$event = $saxpy->run([3, $x, $y], 2);
unset($saxpy, $x);
check('result', $y->toArray(), [3.0, 6.0]);
unset($y);
$event->wait();
unset($event);
check('handles', cl_stats()['live_handles'], $before['live_handles']);
check('bytes', cl_stats()['device_bytes'], $before['device_bytes']);
?>
--EXPECT--
result: ok
handles: ok
bytes: ok
