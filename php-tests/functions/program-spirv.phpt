--TEST--
A SPIR-V module runs, with its specialization constant or the default
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_IL_VERSION, 'SPIR-V');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/spirv.inc';
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$answer = function ($program) use ($context, $queue): array {
    cl_build_program($program);
    $kernel = cl_create_kernel($program, 'answer');
    cl_set_kernel_arg($kernel, 0, $out = int_buffer($context, [0]), CL_C_TYPE_MEM_PTR);
    cl_enqueue_task($queue, $kernel);
    return read_ints($queue, $out);
};
$program = cl_create_program_with_il($context, spirv_module());
check('module', cl_get_program_info($program, CL_PROGRAM_IL), spirv_module());
check('default', $answer($program), [42]);
check('set', cl_set_program_specialization_constant($program, 7, 1234, CL_C_TYPE_UINT), true);
check('specialized', $answer($program), [1234]);
$unknown = fn () => cl_set_program_specialization_constant($program, 8, 1, CL_C_TYPE_UINT);
check_failure('unknown id', $unknown, '[INVALID_SPEC_ID]');
check_failure('no module', fn () => cl_create_program_with_il($context, ADD_SOURCE), 'must be a SPIR-V module');
?>
--EXPECT--
module: ok
default: ok
set: ok
specialized: ok
unknown id: ok
no module: ok
