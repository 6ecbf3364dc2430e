--TEST--
Nine kinds of resource each have an info function, whose keys and names agree
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$kernel = build_kernel($context, ADD_SOURCE, 'add');
$handles = [
    'platform' => [cl_get_device_info($device)['platform'], 'CL_PLATFORM_'],
    'device' => [$device, 'CL_DEVICE_'],
    'context' => [$context, 'CL_CONTEXT_'],
    'command_queue' => [$queue, 'CL_QUEUE_'],
    'mem_object' => [int_buffer($context, [1]), 'CL_MEM_'],
    'program' => [cl_get_kernel_info($kernel)['program'], 'CL_PROGRAM_'],
    'kernel' => [$kernel, 'CL_KERNEL_'],
    'event' => [cl_create_user_event($context), 'CL_EVENT_'],
    'sampler' => [cl_create_sampler($context), 'CL_SAMPLER_'],
];
foreach ($handles as $kind => [$handle, $prefix]) {
    $ask = "cl_get_{$kind}_info";
    $all = $ask($handle);
    $each = ['id' => preg_match('/^0x[0-9a-f]+$/', $all['id']) ? $all['id'] : 'an address'];
    foreach (array_slice(array_keys($all), 1) as $key) {
        $each[$key] = $ask($handle, constant((str_starts_with($key, 'driver_') ? 'CL_' : $prefix) . strtoupper($key)));
    }
    // A driver's own threads may change this.
    unset($all['reference_count'], $each['reference_count']);
    check(get_resource_type($handle), [is_resource($handle), $each, $ask($handle, 1)], [true, $all, null]);
}
?>
--EXPECT--
cl_platform: ok
cl_device: ok
cl_context: ok
cl_command_queue: ok
cl_mem: ok
cl_program: ok
cl_kernel: ok
cl_event: ok
cl_sampler: ok
