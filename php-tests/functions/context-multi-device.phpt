--TEST--
Two devices in one context share a program, a buffer and events
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless(has_sub_devices(...), 'sub-devices');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

$devices = cl_create_sub_devices(test_device(), [CL_DEVICE_PARTITION_BY_COUNTS, 1, 1]);
$context = cl_create_context($devices);
check_has('context', cl_get_context_info($context), ['devices' => $devices, 'num_devices' => 2]);
[$first, $second] = [cl_create_command_queue($context), cl_create_command_queue($context, $devices[1])];
$deviceOf = fn ($queue) => cl_get_command_queue_info($queue, CL_QUEUE_DEVICE);
check('queues', [$deviceOf($first), $deviceOf($second)], $devices);

$program = cl_create_program_with_source($context, ADD_SOURCE);
$statusOn = fn ($device) => cl_get_program_build_info($program, $device, CL_PROGRAM_BUILD_STATUS);
cl_build_program($program, [$devices[1]]);
check('built for one', array_map($statusOn, $devices), [CL_BUILD_NONE, CL_BUILD_SUCCESS]);
cl_build_program($program);
check('built for all', array_map($statusOn, $devices), [CL_BUILD_SUCCESS, CL_BUILD_SUCCESS]);

$kernel = cl_create_kernel($program, 'add');
cl_set_kernel_arg($kernel, 0, $values = int_buffer($context, [1, 2]));
cl_set_kernel_arg($kernel, 1, 10);
cl_enqueue_nd_range_kernel($first, $kernel, 2, event: $added);
cl_enqueue_migrate_mem_objects($second, [$values], wait_for: [$added]);
cl_enqueue_nd_range_kernel($second, $kernel, 2);
check('both ran', read_ints($second, $values), [21, 22]);

$copy = cl_create_program_with_binary($context, $devices, cl_get_program_info($program, CL_PROGRAM_BINARIES));
cl_build_program($copy);
check('a binary for each', run_add($second, cl_create_kernel($copy, 'add')), [11, 12]);
?>
--EXPECT--
context: ok
queues: ok
built for one: ok
built for all: ok
both ran: ok
a binary for each: ok
