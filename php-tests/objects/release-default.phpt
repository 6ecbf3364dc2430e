--TEST--
Releasing the default context or its queue leaves the next default() whole
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$buffer = $gpu->buffer([1]);
cl_release($gpu->queue());
cl_release($gpu);
show_failure(fn () => $gpu->finish());
check('an older buffer', $buffer->toArray(), [1.0]);
check('a new one', OpenCL\Context::default()->buffer([2])->toArray(), [2.0]);
check('the queue', cl_finish(OpenCL\Context::default()->queue()), true);
?>
--EXPECT--
Error: This OpenCL\Context has been released, or was never initialized
an older buffer: ok
a new one: ok
the queue: ok
