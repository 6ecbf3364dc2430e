--TEST--
A kernel on another queue sees the rows that were appended in place
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$gpu = Context::default();
$other = cl_create_command_queue($gpu);
$program = $gpu->build('kernel void pick(global const int *all, int at, global int *out) { *out = all[at]; }
    kernel void wait(global int *out) { for (int turn = 0; turn < 60000; turn++) atomic_inc(out); }');
[$pick, $out] = [$program->kernel('pick'), $gpu->buffer(1, 'int')];
$seen = [];
for ($list = NDArray::zeros([1000], DType::Int32), $number = 1; $number <= 6; $number++) {
    // This keeps the array's own queue busy, so that the append has to wait.
    $program->kernel('wait')->run([$gpu->buffer(1, 'int')], 64, 64);
    $list = NDArray::concat([$list, NDArray::full([1], $number, DType::Int32)]);
    array_map(fn ($index, $value) => cl_set_kernel_arg($pick, $index, $value), [0, 1, 2], [$list, count($list) - 1, $out]);
    cl_enqueue_nd_range_kernel($other, $pick, 1);
    $seen[] = unpack('l', cl_enqueue_read_buffer($other, $out))[1];
}
check('each in its turn', $seen, range(1, 6));
?>
--EXPECT--
each in its turn: ok
