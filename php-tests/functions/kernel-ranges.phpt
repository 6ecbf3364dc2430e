--TEST--
A launch takes one to three dimensions, local sizes and offsets
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$kernel = build_kernel($context, 'kernel void shape(global int *out) {
    atomic_inc(out);
    out[1] = get_work_dim();
    for (int axis = 0; axis < 3; axis++) {
        atomic_max(&out[2 + axis], get_global_id(axis));
        atomic_max(&out[5 + axis], get_local_id(axis));
    }
}', 'shape');
// Gives the count of work-items, the dimensions, the largest global ids and the largest local ids.
$shape = function (callable $enqueue, mixed ...$range) use ($context, $queue, $kernel): array {
    cl_set_kernel_arg($kernel, 0, $out = cl_create_buffer($context, CL_MEM_READ_WRITE, 32));
    $enqueue($queue, $kernel, ...$range);
    return read_ints($queue, $out);
};
$launched = cl_stats()['kernels_launched'];
check('ints', $shape(cl_enqueue_nd_range_kernel(...), 6, 2, 10), [6, 1, 15, 0, 0, 1, 0, 0]);
check('offset [0]', $shape(cl_enqueue_nd_range_kernel(...), [6], [2], [0]), [6, 1, 5, 0, 0, 1, 0, 0]);
check('three', $shape(cl_enqueue_nd_range_kernel(...), [4, 6, 2], [2, 3, 1], [1, 2, 3]), [48, 3, 4, 7, 4, 1, 2, 0]);
check('task', $shape(cl_enqueue_task(...)), [1, 1, 0, 0, 0, 0, 0, 0]);
check('no work-items', $shape(cl_enqueue_nd_range_kernel(...), 0), array_fill(0, 8, 0));
check('counted', cl_stats()['kernels_launched'] - $launched, 4);
check_failure('dimensions differ', fn () => cl_enqueue_nd_range_kernel($queue, $kernel, [4, 4], 2), '($local_size)');
?>
--EXPECT--
ints: ok
offset [0]: ok
three: ok
task: ok
no work-items: ok
counted: ok
dimensions differ: ok
