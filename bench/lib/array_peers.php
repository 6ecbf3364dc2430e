<?php

// The peers of NDArray. Each gives one run's seconds, or NAN where it is not installed.

declare(strict_types=1);

use OpenCL\Context;

/** NumPy, PyTorch, torch.compile, or PyOpenCL, in one Python process. */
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
