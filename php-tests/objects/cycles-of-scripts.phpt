--TEST--
Objects inside a script's own cycle are released with it
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$gpu->build(SAXPY);
$before = cl_stats();
for ($i = 0; $i < 100; $i++) {
    $job = new stdClass();
    [$job->self, $job->kernel, $job->buffer] = [$job, $gpu->build(SAXPY)->kernel('saxpy'), $gpu->buffer(4)];
    $job->event = $job->kernel->run([1, $job->buffer, $job->buffer], 4);
    get_object_vars($job->buffer);
    foreach ($job->buffer as $property) {
    }
}
unset($job, $property);
$gpu->finish();
gc_collect_cycles();
check('handles', cl_stats()['live_handles'], $before['live_handles']);
check('bytes', cl_stats()['device_bytes'], $before['device_bytes']);
?>
--EXPECT--
handles: ok
bytes: ok
