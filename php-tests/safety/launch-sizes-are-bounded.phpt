--TEST--
Work sizes, their products and local memory are bounded
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue, $device] = setup();
$kernel = build_kernel($context, 'kernel void k(global int *runs, local int *a, local int *b)
    { a[0] = b[0] = 1; barrier(CLK_LOCAL_MEM_FENCE); atomic_add(runs, a[0] * b[0]); }', 'k');
cl_set_kernel_arg($kernel, 0, $runs = cl_create_buffer($context, 0, 4));
cl_set_kernel_arg($kernel, 1, 4);
cl_set_kernel_arg($kernel, 2, 4);
$launch = fn (...$sizes) => fn () => cl_enqueue_nd_range_kernel($queue, $kernel, ...$sizes);
outcome('local size of zero', $launch([4, 4], [2, 0]));
outcome('2^32 items', $launch(1 << 32));
outcome('a product of 2^32', $launch([1 << 16, 1 << 16]));
outcome('a product that wraps to 0', $launch([1 << 32, 1 << 32]));
outcome('ids past 2^32', $launch(2, null, (1 << 32) - 1));
outcome('an offset that wraps', $launch(2, null, PHP_INT_MAX));
outcome('huge group', $launch(1 << 20, 1 << 20));
outcome('a group whose product wraps', $launch([1, 1], [1 << 32, 1 << 32]));
outcome('no dimensions', $launch([]));
outcome('unequal dimensions', $launch([4, 4], [2]));
outcome('no items', $launch([4, 0]));

// Some drivers run more than they report, so the limit comes from the refusal.
preg_match('/between 1 and (\d+) bytes/', failure_of(fn () => cl_set_kernel_arg($kernel, 1, 64 << 20)), $match);
$most = (int) $match[1];
check('no less than the reported size', $most >= cl_get_device_info($device, CL_DEVICE_LOCAL_MEM_SIZE), true);
outcome('64 MB of local memory', fn () => cl_set_kernel_arg($kernel, 1, 64 << 20));
outcome('no local memory', fn () => cl_set_kernel_arg($kernel, 1, 0));
cl_set_kernel_arg($kernel, 1, $most);
cl_set_kernel_arg($kernel, 2, $most);
outcome('too much local memory in all', $launch(1), 'local memory');

cl_set_kernel_arg($kernel, 1, 4);
cl_set_kernel_arg($kernel, 2, 4);
$launch(6)();
check('only the good launch ran', read_ints($queue, $runs), [6]);
?>
--EXPECT--
local size of zero: ValueError
2^32 items: ValueError
a product of 2^32: ValueError
a product that wraps to 0: ValueError
ids past 2^32: ValueError
an offset that wraps: ValueError
huge group: INVALID_WORK_GROUP_SIZE
a group whose product wraps: INVALID_WORK_GROUP_SIZE
no dimensions: ValueError
unequal dimensions: ValueError
no items: accepted
no less than the reported size: ok
64 MB of local memory: ValueError
no local memory: ValueError
too much local memory in all: OUT_OF_RESOURCES
only the good launch ran: ok
