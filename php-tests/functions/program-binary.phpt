--TEST--
A binary loads in another context, with its kernels' signatures
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context] = setup();
$info = cl_get_program_info(cl_get_kernel_info(build_kernel($context, ADD_SOURCE, 'add'), CL_KERNEL_PROGRAM));
check('sizes', $info['binary_sizes'], array_map(strlen(...), $info['binaries']));

[$context, $queue, $device] = setup();
$program = cl_create_program_with_binary($context, $device, $info['binaries'][0], errcode: $errcode);
check('load', [$errcode, cl_build_program($program)], [CL_SUCCESS, true]);
$kernel = cl_create_kernel($program, 'add');
check('run', run_add($queue, $kernel), [11, 12]);
check_failure('signature', fn () => cl_set_kernel_arg($kernel, 1, 0.5), '(int amount)');
?>
--EXPECT--
sizes: ok
load: ok
run: ok
signature: ok
