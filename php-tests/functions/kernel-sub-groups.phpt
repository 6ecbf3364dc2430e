--TEST--
Sub-group info agrees with what the kernel sees
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_MAX_NUM_SUB_GROUPS, 'sub-groups');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$source = 'kernel void f(global int *out) { out[0] = get_max_sub_group_size(); out[1] = get_num_sub_groups(); }';
$kernel = build_kernel($context, $source, 'f', '-cl-std=CL3.0');
launch($queue, $kernel, [$out = int_buffer($context, [0, 0])], 64, 64);
$info = cl_get_kernel_sub_group_info($kernel, input: [64]);
[$size, $count] = read_ints($queue, $out);
check_has('size, count', $info, ['max_sub_group_size_for_ndrange' => $size, 'sub_group_count_for_ndrange' => $count]);

$local = cl_get_kernel_sub_group_info($kernel, $device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 1);
check('size for a count', cl_get_kernel_sub_group_info($kernel, input: $local)['sub_group_count_for_ndrange'], 1);
check('with no input', cl_get_kernel_sub_group_info($kernel, name: CL_KERNEL_MAX_NUM_SUB_GROUPS) > 0, !is_pocl_6());
?>
--EXPECT--
size, count: ok
size for a count: ok
with no input: ok
