--TEST--
A kernel enqueues a kernel on the default device queue, which can be replaced
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 'device queues');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$flags = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
$size = cl_get_device_info($device, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE);
$properties = [CL_QUEUE_PROPERTIES, $flags | CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_SIZE, $size, 0];
$default = cl_create_command_queue($context, $device, $properties);
check_has('info', cl_get_command_queue_info($default), ['size' => $size, 'properties_array' => $properties]);
check('default', cl_get_command_queue_info($queue, CL_QUEUE_DEVICE_DEFAULT), $default);

$kernel = build_kernel($context, 'kernel void parent(global int *out, queue_t queue) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2), ^{ out[get_global_id(0)] = 7; });
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ out[2] = 8; });
}', 'parent', '-cl-std=CL3.0');
$other = cl_create_command_queue($context, $device, $flags);
launch($queue, $kernel, [$out = int_buffer($context, [0, 0, 0]), $other]);
check('the children ran', read_ints($queue, $out), [7, 7, 8]);

cl_set_default_device_command_queue($context, $device, $other);
check('replaced', cl_get_command_queue_info($queue, CL_QUEUE_DEVICE_DEFAULT), $other);
cl_release($default);
launch($queue, $kernel, [$out = int_buffer($context, [0, 0, 0]), $other]);
check('the new one serves', read_ints($queue, $out), [7, 7, 8]);
?>
--EXPECT--
info: ok
default: ok
the children ran: ok
replaced: ok
the new one serves: ok
