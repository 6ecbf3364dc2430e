<?php

// A large string to the device and back, beside C.

declare(strict_types=1);

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/lib/baseline.php';

const MEGABYTES = 256;
const SIZE = MEGABYTES << 20;

$gpu = OpenCL\Context::default();
$queue = $gpu->queue();
$baseline = start_baseline();
$buffer = cl_create_buffer($gpu, CL_MEM_READ_WRITE, SIZE);
$data = str_repeat(random_bytes(1 << 20), MEGABYTES);
$peakMegabytes = fn (): float => getrusage()['ru_maxrss'] / 1024;

$peakBefore = $peakMegabytes();
$time = medians([
    'C' => fn () => $baseline('transfer', SIZE),
    'ours' => function () use ($queue, $buffer, &$data): float {
        $data[0] = chr((ord($data[0]) + 1) % 256);
        return timed(
            fn () => cl_enqueue_write_buffer($queue, $buffer, $data) ? cl_enqueue_read_buffer($queue, $buffer) : false,
            fn (string $back) => $back === $data,
        );
    },
], repeats: 7);
$copies = ($peakMegabytes() - $peakBefore) / MEGABYTES;

row_time_ratio('write and read of a 256 MB string', $time['ours'], 'C', $time['C']);
$growth = sprintf('%.0f MB', $copies * MEGABYTES);
row('peak memory that this adds', $growth, '', sprintf('%.2f × the result', $copies));
