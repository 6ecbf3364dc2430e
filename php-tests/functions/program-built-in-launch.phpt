--TEST--
A built-in kernel takes its arguments and runs
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
// Packages of PoCL list kernels whose source they leave out. docs/compatibility.md has a way to supply it.
$builds = fn () => @cl_create_program_with_built_in_kernels(setup()[0], null, 'pocl.add.i8');
skip_unless($builds, 'working built-in kernel pocl.add.i8');
?>
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$program = cl_create_program_with_built_in_kernels($context, $device, 'pocl.add.i8');
check('names', cl_get_program_info($program, CL_PROGRAM_KERNEL_NAMES), 'pocl.add.i8');
$kernel = cl_create_kernel($program, 'pocl.add.i8');
$bytes = fn (int ...$values) => cl_create_buffer($context, CL_MEM_READ_WRITE, count($values), pack('c*', ...$values));
launch($queue, $kernel, [$bytes(1, -2, 100), $bytes(10, -20, 27), $sums = $bytes(0, 0, 0)], 3);
check('sums', array_values(unpack('c*', cl_enqueue_read_buffer($queue, $sums))), [11, -22, 127]);
check_failure('a number for a buffer', fn () => cl_set_kernel_arg($kernel, 0, 7), 'buffer');
?>
--EXPECT--
names: ok
sums: ok
a number for a buffer: ok
