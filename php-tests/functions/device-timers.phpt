--TEST--
The host timer advances, and both timer functions read the same clock
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless(has_host_timer(...), 'host timer');
?>
--FILE--
<?php
require __DIR__ . '/functions.inc';

$device = test_device();
$before = cl_get_host_timer($device);
[$deviceBefore, $between] = cl_get_device_and_host_timer($device);
usleep(2000);
[$deviceAfter] = cl_get_device_and_host_timer($device);
$after = cl_get_host_timer($device);
check('in order', $before <= $between && $between < $after, true);
check('nanoseconds on the host', $after - $before >= 1_000_000, true);
check('nanoseconds on the device', $deviceAfter - $deviceBefore >= 1_000_000, true);
?>
--EXPECT--
in order: ok
nanoseconds on the host: ok
nanoseconds on the device: ok
