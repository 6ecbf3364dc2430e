--TEST--
Kernels are made by name or all at once, and a clone has its own arguments
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$kernel = build_kernel($context, ADD_SOURCE . ' kernel void idle(global int *x) { *x = 0; }', 'add');
$program = cl_get_kernel_info($kernel, CL_KERNEL_PROGRAM);
check_has('info', cl_get_kernel_info($kernel), ['function_name' => 'add', 'num_args' => 2, 'context' => $context]);
$all = array_column(array_map(cl_get_kernel_info(...), cl_create_kernels_in_program($program)), null, 'function_name');
check('all', [count($all), $all['add']['num_args'], $all['idle']['program']], [2, 2, $program]);
check_failure('unknown', fn () => cl_create_kernel($program, 'absent'), '[INVALID_KERNEL_NAME]');

launch($queue, $kernel, [$values = int_buffer($context, [0]), 1]);
$clone = cl_clone_kernel($kernel);
launch($queue, $kernel, [1 => 100]);
launch($queue, $clone, []);
check('clone', read_ints($queue, $values), [102]);
?>
--EXPECT--
info: ok
all: ok
unknown: ok
clone: ok
