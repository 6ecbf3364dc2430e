--TEST--
An optional part of OpenCL works, or its error says that the device lacks it
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue, $device] = setup();
$kernel = build_kernel($context, 'kernel void k(void) {}', 'k');
$onDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
$calls = [
    'sub-devices' => fn () => cl_create_sub_devices($device, [CL_DEVICE_PARTITION_EQUALLY, 1]),
    'built-in kernels' => fn () => cl_create_program_with_built_in_kernels($context, null, 'no.such.kernel'),
    'device queues' => fn () => cl_create_command_queue($context, $device, $onDevice),
    'pipes' => fn () => cl_create_pipe($context, 0, 4, 4),
    'shared virtual memory' => fn () => cl_svm_alloc($context, 0, 64),
    'sub-groups' => fn () => cl_get_kernel_sub_group_info($kernel, $device, null, 1),
    'timer' => fn () => cl_get_device_and_host_timer($device),
];
foreach ($calls as $feature => $call) {
    error_clear_last();
    check($feature, @$call() !== false || str_contains(error_get_last()['message'], $feature), true);
}
check('host queue as the default', @cl_set_default_device_command_queue($context, $device, $queue), false);
check('clone', cl_get_kernel_info(cl_clone_kernel($kernel), CL_KERNEL_FUNCTION_NAME), 'k');

$other = cl_create_command_queue($context);
keep_busy($context, $other);
cl_enqueue_marker($other, null, $busy);
cl_enqueue_wait_for_events($queue, [$busy]);
cl_finish($queue);
check('wait for events', cl_get_event_info($busy, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
?>
--EXPECT--
sub-devices: ok
built-in kernels: ok
device queues: ok
pipes: ok
shared virtual memory: ok
sub-groups: ok
timer: ok
host queue as the default: ok
clone: ok
wait for events: ok
