<?php

// The cost of one launch, over batches that end with a wait, beside C.

declare(strict_types=1);

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/lib/baseline.php';

const LAUNCHES = 2000;
const ITEMS = 64;
const SAXPY = 'kernel void saxpy(float a, global const float *x, global float *y)
    { size_t i = get_global_id(0); y[i] += a * x[i]; }';

$gpu = OpenCL\Context::default();
$baseline = start_baseline();
$ones = cl_pack(CL_C_TYPE_FLOAT, array_fill(0, ITEMS, 1));

$queue = $gpu->queue();
$program = cl_create_program_with_source($gpu, SAXPY);
cl_build_program($program);
$resources = [cl_create_kernel($program, 'saxpy')];
$resources[] = cl_create_buffer($gpu, CL_MEM_READ_WRITE, strlen($ones), $ones);
$resources[] = cl_create_buffer($gpu, CL_MEM_READ_WRITE, strlen($ones));
$objects = [$gpu->build(SAXPY)->kernel('saxpy'), $gpu->buffer($ones), $gpu->buffer(ITEMS)];

$batch = fn (array $handles, callable $launches): Closure => function () use ($queue, $ones, $handles, $launches) {
    cl_enqueue_write_buffer($queue, $handles[2], $ones);
    return timed(
        fn () => [$launches(...$handles), cl_finish($queue)],
        fn () => cl_unpack(CL_C_TYPE_FLOAT, cl_enqueue_read_buffer($queue, $handles[2]))
            === array_fill(0, ITEMS, 1.0 + LAUNCHES * (LAUNCHES - 1) / 2),
    ) / LAUNCHES;
};

$time = medians([
    'C' => fn () => $baseline('launch', LAUNCHES) / LAUNCHES,
    'functions' => $batch($resources, function ($kernel, $x, $y) use ($queue): void {
        for ($i = 0; $i < LAUNCHES; $i++) {
            cl_set_kernel_arg($kernel, 0, $i);
            cl_set_kernel_arg($kernel, 1, $x);
            cl_set_kernel_arg($kernel, 2, $y);
            cl_enqueue_nd_range_kernel($queue, $kernel, ITEMS);
        }
    }),
    'objects' => $batch($objects, function (OpenCL\Kernel $kernel, OpenCL\Buffer $x, OpenCL\Buffer $y): void {
        for ($i = 0; $i < LAUNCHES; $i++) {
            $kernel->run(['a' => $i, 'x' => $x, 'y' => $y], global: ITEMS);
        }
    }),
], repeats: 61, warmUps: 3);

row_time_ratio('set 3 arguments (one changing) and launch', $time['functions'], 'C', $time['C']);
row_time_ratio('`Kernel::run()` with 3 arguments', $time['objects'], 'C', $time['C']);
