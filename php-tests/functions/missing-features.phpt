--TEST--
A call fails with the feature's name exactly where the device lacks it
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/spirv.inc';
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$info = cl_get_device_info($device);
$kernel = build_kernel($context, ADD_SOURCE, 'add');
$svm = $info['svm_capabilities'];
$outOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
$features = [
    'images' => [$info['image_support'], fn () => cl_create_sampler($context)],
    'pipes' => [$info['pipe_support'], fn () => cl_create_pipe($context, 0, 4, 4)],
    'sub-devices' => [has_sub_devices(), fn () => cl_create_sub_devices($device, [CL_DEVICE_PARTITION_EQUALLY, 1])],
    'sub-groups' => [$info['max_num_sub_groups'], fn () => cl_get_kernel_sub_group_info($kernel)],
    'SPIR-V' => [$info['il_version'], fn () => cl_create_program_with_il($context, spirv_module())],
    'the host timer' => [has_host_timer(), fn () => cl_get_host_timer($device)],
    'out-of-order queues' => [
        $info['queue_properties'] & $outOfOrder,
        fn () => cl_create_command_queue($context, null, $outOfOrder),
    ],
    'device queues' => [
        $info['device_enqueue_capabilities'],
        fn () => cl_create_command_queue($context, null, CL_QUEUE_ON_DEVICE | $outOfOrder),
    ],
    'shared virtual memory' => [$svm, fn () => cl_svm_alloc($context, 0, 4)],
    'fine-grained shared virtual memory' => [
        $svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
        fn () => cl_svm_alloc($context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4),
    ],
    'system shared virtual memory' => [
        $svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
        fn () => cl_set_kernel_exec_info($kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, true),
    ],
];
foreach ($features as $name => [$present, $call]) {
    check_failure($name, $call, $present ? 'no failure' : "{$info['name']} does not support $name");
}
$builtIn = fn () => cl_create_program_with_built_in_kernels($context, null, 'absent');
check_failure('built-in', $builtIn, $info['built_in_kernels'] ?: 'does not support built-in kernels');
?>
--EXPECT--
images: ok
pipes: ok
sub-devices: ok
sub-groups: ok
SPIR-V: ok
the host timer: ok
out-of-order queues: ok
device queues: ok
shared virtual memory: ok
fine-grained shared virtual memory: ok
system shared virtual memory: ok
built-in: ok
