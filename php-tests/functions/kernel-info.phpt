--TEST--
A kernel tells its parameters and its work-group needs
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, , $device] = setup();
$kernel = build_kernel($context, 'kernel __attribute__((reqd_work_group_size(4, 2, 1)))
    void f(global const float4 *restrict in, local int *scratch, constant char *table, uint count, global int *out) {
        local int own[64];
        own[get_local_id(0) + count] = in->x + *table;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = own[*scratch];
    }', 'f');
check_has('pointer', cl_get_kernel_arg_info($kernel, 0), [
    'address_qualifier' => CL_KERNEL_ARG_ADDRESS_GLOBAL,
    'access_qualifier' => CL_KERNEL_ARG_ACCESS_NONE,
    'type_name' => 'float4*',
    'type_qualifier' => CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT,
    'name' => 'in',
]);
$space = fn ($index) => cl_get_kernel_arg_info($kernel, $index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
$spaces = [CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_PRIVATE];
check('spaces', array_map($space, [1, 2, 3]), $spaces);
check_failure('no such index', fn () => cl_get_kernel_arg_info($kernel, 5), 'must be between 0 and 4');

$group = cl_get_kernel_work_group_info($kernel, $device);
check('required size', $group['compile_work_group_size'], [4, 2, 1]);
check('largest size', $group['work_group_size'] >= 8, true);
check('local memory', $group['local_mem_size'] >= 256, !is_pocl_6());
check('default device', cl_get_kernel_work_group_info($kernel), $group);
?>
--EXPECT--
pointer: ok
spaces: ok
no such index: ok
required size: ok
largest size: ok
local memory: ok
default device: ok
