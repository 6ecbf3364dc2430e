<?php

// Runs the cases of cases.py.

use OpenCL\DType;
use OpenCL\NDArray;
use OpenCL\NN;

require_once __DIR__ . '/../arrays/arrays.inc';

function layer_argument(mixed $argument): mixed
{
    if (!isset($argument['bytes'])) {
        return $argument;
    }
    $stored = NDArray::fromBytes(base64_decode($argument['bytes']), DType::of($argument['dtype']), $argument['shape']);
    return $argument['axes'] ? $stored[$argument['index']]->transpose($argument['axes']) : $stored[$argument['index']];
}

/**
 * For each element of an answer, the size that its error is measured by: its own, or if that is smaller, the size of
 * the largest in its row, up to 1. A small element may be the difference of larger ones, and as inexact as they are.
 *
 * @param list<float> $answer
 * @return list<float>
 */
function error_scales(array $answer, int $rowLength): array
{
    $scales = [];
    foreach (array_chunk(array_map(abs(...), $answer), max(1, $rowLength)) as $sizes) {
        $largest = max([0.0, ...array_filter($sizes, is_finite(...))]);
        foreach ($sizes as $size) {
            $scales[] = max($size, min(1.0, $largest));
        }
    }
    return $scales;
}

/** Null if the call gives NumPy's answer. */
function layer_difference(array $case): ?string
{
    $result = [NN::class, $case['function']](...array_map(layer_argument(...), $case['arguments']));
    if ([$result->dtype->name, $result->shape] !== [$case['dtype'], $case['answer']['shape']]) {
        return "the result is {$result->dtype->name} " . json_encode($result->shape);
    }
    [$rows, $values] = [$result->toArray(), []];
    array_walk_recursive($rows, function (float $value) use (&$values) {
        $values[] = $value;
    });
    $answer = array_values(unpack('e*', base64_decode($case['answer']['bytes'])));
    $scales = error_scales($answer, $result->shape[$result->ndim - 1]);
    foreach ($answer as $i => $wanted) {
        $agrees = is_finite($wanted)
            ? abs($values[$i] - $wanted) <= $case['tolerance'] * $scales[$i]
            : $values[$i] === $wanted || is_nan($values[$i]) && is_nan($wanted);
        if (!$agrees) {
            return "element $i is " . var_export($values[$i], true) . ', not ' . var_export($wanted, true);
        }
    }
    return null;
}

/** Prints each case that differs, and then how many there are. */
function compare_layers(string $group): void
{
    $oracle = proc_open([python(), '-B', __DIR__ . '/cases.py', $group], [1 => ['pipe', 'w']], $pipes);
    for ($count = 0; $case = json_decode((string) fgets($pipes[1]), true); $count++) {
        try {
            $difference = layer_difference($case);
        } catch (Throwable $error) {
            $difference = $error->getMessage();
        }
        $shown = json_encode(array_map(fn ($argument) => $argument['shape'] ?? $argument, $case['arguments']));
        echo $difference === null ? '' : "$case[function] in $case[dtype] of $shown: $difference\n";
    }
    echo proc_close($oracle) === 0 ? "$count cases\n" : "Python failed\n";
}
