--TEST--
The default context is one object, and a new one shares nothing with it
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
check('one object', OpenCL\Context::default(), $gpu);
check('one queue', $gpu->queue(), $gpu->queue());
check('a resource', get_resource_type($gpu->queue()), 'cl_command_queue');

$own = new OpenCL\Context(profiling: true, device: $gpu->device);
check('device', $own->device, $gpu->device);
check('unequal', $own == $gpu, false);
check('profiling', [$gpu->profiling, $own->profiling], [false, true]);
check('its queue profiles', cl_get_command_queue_info($own->queue(), CL_QUEUE_PROPERTIES), CL_QUEUE_PROFILING_ENABLE);
show_failure(fn () => $own->build(SAXPY)->kernel('saxpy')->run([1, $own->buffer(1), $gpu->buffer(1)], 1));
show_failure(fn () => $own->__construct());
?>
--EXPECTF--
one object: ok
one queue: ok
a resource: ok
device: ok
unequal: ok
profiling: ok
its queue profiles: ok
OpenCL\Exception: clSetKernelArg() failed [INVALID_CONTEXT]: %Sanother context%S
Error: Cannot initialize this OpenCL\Context twice
