--TEST--
A program with no kernel has no kernel names
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
$program = OpenCL\Context::default()->build('int helper(int x) { return x + 1; }');
check('names', [$program->kernelNames, cl_get_program_info($program)['kernel_names']], [[], '']);
check('kernels', cl_create_kernels_in_program($program), []);
outcome('by name', fn () => cl_create_kernel($program, 'helper'), 'has none');
?>
--EXPECT--
names: ok
kernels: ok
by name: INVALID_KERNEL_NAME
