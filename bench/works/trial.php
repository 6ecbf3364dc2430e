<?php

// Runs one work on both sides, in turn: checks its results, then times it.

declare(strict_types=1);

use OpenCL\NDArray;

/** Integers that look random, and that the peer computes to the same bits. */
function noise(int $count, int $salt): NDArray
{
    $spread = (NDArray::arange($count) * 1540483477 + $salt * 97531) & 0x7FFFFFFF;
    return ($spread * ($spread + 1013904223))->floorDiv(65536);
}

/** @param list<string> $parameters */
function compile(string $body, array $parameters = []): Closure
{
    $list = implode(', ', array_map(fn (string $name): string => "\$$name", $parameters));
    return eval("use OpenCL\\{DType, FFT, Linalg, NDArray, NN}; return static function ($list): array { $body };");
}

/**
 * The steps return before their outputs are evaluated, so that nothing holds an intermediate array by then.
 *
 * @param array{inputs: array<string, string>, steps: string} $work
 * @return Closure(): list<NDArray>
 */
function prepare(array $work): Closure
{
    $inputs = array_map(fn (string $body): NDArray|array => compile($body)()[0], array_values($work['inputs']));
    $steps = compile($work['steps'], array_keys($work['inputs']));
    return static function () use ($steps, $inputs): array {
        foreach ($outputs = $steps(...$inputs) as $output) {
            $output->eval();
        }
        return $outputs;
    };
}

/**
 * JSON has neither NaN nor infinity.
 *
 * @param int|float|bool|array{float, float} $value
 */
function as_text(int|float|bool|array $value): string
{
    return match (true) {
        is_array($value) => implode(' ', array_map(as_text(...), $value)),
        is_float($value) => var_export($value, true),
        default => (string) (int) $value,
    };
}

/** @param list<NDArray> $outputs */
function check(array $outputs, Closure $peer): void
{
    OpenCL\Context::default()->finish();
    foreach ($peer('start') as $number => $positions) {
        $output = $outputs[$number];
        $sample = array_map(as_text(...), $output->reshape([-1])->take($positions)->toArray());
        $difference = $peer('difference', $number, $output->dtype->name, $output->shape, $sample);
        verify($difference === null, "output $number is $difference");
    }
}

/**
 * The least time of a call, over up to five batches of about `$seconds`. A slow call is repeated less.
 *
 * @param callable(int): float $timeOfBatch
 */
function least_time(callable $timeOfBatch, float $seconds): float
{
    $least = $timeOfBatch(1);
    for ($round = 0, $spent = $least; $round < 5 && $spent < 15 * $seconds; $round++) {
        $batch = (int) max(1, min(200, $seconds / $least));
        $time = $timeOfBatch($batch);
        [$least, $spent] = [min($least, $time), $spent + $time * $batch];
    }
    return $least;
}

/**
 * @param array{inputs: array<string, string>, steps: string} $work
 * @return array{ours: float, theirs: float, launches: int}
 */
function run_trial(array $work, Closure $peer, float $batchSeconds): array
{
    $run = prepare($work);
    settle_on_device($run);
    check($run(), $peer);
    $launches = 0;
    $ours = least_time(function (int $batch) use ($run, &$launches): float {
        $before = cl_stats()['kernels_launched'];
        $time = batch_time($run, $batch);
        $launches = intdiv(cl_stats()['kernels_launched'] - $before, $batch);
        return $time;
    }, $batchSeconds);
    $theirs = least_time(fn (int $batch): float => $peer('time', $batch), $batchSeconds);
    return ['ours' => $ours, 'theirs' => $theirs, 'launches' => $launches];
}
