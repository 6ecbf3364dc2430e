--TEST--
An int sizes local memory, null is a null pointer, and an unset argument is named
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$kernel = build_kernel($context, 'kernel void reverse(global int *values, local int *scratch, global int *extra) {
    size_t i = get_local_id(0);
    scratch[i] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i] = scratch[3 - i] + (extra ? *extra : 0);
}', 'reverse');
$values = int_buffer($context, [1, 2, 3, 4]);
show_failure(fn () => launch($queue, $kernel, [$values, 16], 4, 4));
launch($queue, $kernel, [2 => int_buffer($context, [10])], 4, 4);
check('a buffer', read_ints($queue, $values), [14, 13, 12, 11]);
launch($queue, $kernel, [2 => null], 4, 4);
check('null', read_ints($queue, $values), [11, 12, 13, 14]);
?>
--EXPECT--
Warning: cl_enqueue_nd_range_kernel(): clEnqueueNDRangeKernel() failed [INVALID_KERNEL_ARGS]: parameter 2 (global int *extra) of reverse() is not set
a buffer: ok
null: ok
