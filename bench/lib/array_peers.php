<?php

// The peers of NDArray. Each gives one run's seconds, or NAN where it is not installed.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\NDArray;

/** NumPy, PyTorch, torch.compile, cuBLAS (through PyTorch) or PyOpenCL, in one Python process. */
function python_peer(string $peer, string $work, int $size, int $batch): float
{
    static $process, $pipes;
    $python = getenv('OPENCL_TEST_PYTHON') ?: 'python3';
    $command = [$python, __DIR__ . '/array_peers.py', Context::default()->device->name];
    $process ??= proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes);
    fwrite($pipes[0], "$peer $work $size $batch\n");
    $answer = trim((string) fgets($pipes[1]));
    return is_numeric($answer) ? (float) $answer : NAN;
}

/** @return callable(): float CLBlast's product of two square matrices, on the same queue */
function clblast_peer(NDArray $a, NDArray $b, int $batch): callable
{
    try {
        $clblast = FFI::cdef('int CLBlastSgemm(int, int, int, size_t, size_t, size_t, float, size_t, size_t, size_t,
            size_t, size_t, size_t, float, size_t, size_t, size_t, size_t *, void *);', 'libclblast.so.1');
    } catch (FFI\Exception) {
        return fn (): float => NAN;
    }
    [$gpu, $n] = [Context::default(), $a->shape[0]];
    $buffers = [$a->toBuffer(), $b->toBuffer(), $gpu->buffer($n * $n)];
    $queue = $clblast->new('size_t[1]');
    $queue[0] = hexdec(cl_get_command_queue_info($gpu)['id']);
    return function () use ($clblast, $gpu, $n, $buffers, $queue, $batch): float {
        [$a, $b, $c] = array_map(fn ($buffer): int => hexdec(cl_get_mem_object_info($buffer)['id']), $buffers);
        [$rowMajor, $plain] = [101, 111];
        $product = [$rowMajor, $plain, $plain, $n, $n, $n, 1.0, $a, 0, $n, $b, 0, $n, 0.0, $c, 0, $n, $queue, null];
        return batch_time(fn () => verify($clblast->CLBlastSgemm(...$product) === 0, 'CLBlast failed'), $batch);
    };
}

/** The time of one call, when $batch of them are followed by one wait. */
function batch_time(callable $work, int $batch): float
{
    $gpu = Context::default();
    $gpu->finish();
    return timed(function () use ($work, $batch, $gpu): void {
        for ($turn = 0; $turn < $batch; $turn++) {
            $work();
        }
        $gpu->finish();
    }) / $batch;
}

/**
 * @param list<list<float>> $rows
 * @param list<float> $query
 * @return list<int> the ten best rows
 */
function plain_php_search(array $rows, array $query): array
{
    $scores = [];
    foreach ($rows as $row) {
        $score = 0.0;
        foreach ($row as $i => $value) {
            $score += $value * $query[$i];
        }
        $scores[] = $score;
    }
    arsort($scores);
    return array_slice(array_keys($scores), 0, 10);
}
