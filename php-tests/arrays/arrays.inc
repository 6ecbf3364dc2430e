<?php

// What the array tests share.

use OpenCL\Context;
use OpenCL\DType;
use OpenCL\NDArray;
use OpenCL\Type;

require_once __DIR__ . '/../common.inc';

/** A Python that has NumPy 2. */
function python(): string
{
    return getenv('OPENCL_TEST_PYTHON') ?: 'python3';
}

/** Runs Python with NumPy imported, and gives its output. */
function numpy(string $code, string ...$arguments): string
{
    $command = [python(), '-c', "import sys, numpy as np\n$code", ...$arguments];
    // A thread-safe PHP keeps its working directory to itself.
    $process = proc_open($command, [1 => ['pipe', 'w']], $pipes, getcwd());
    $output = stream_get_contents($pipes[1]);
    return proc_close($process) === 0 ? $output : throw new RuntimeException('Python failed');
}

/** Whether an expression in OpenCL C, as of `map()`, can run on arrays: on all types, or on all but `Float64`. */
function runs_expressions(DType $dtype = DType::Float32): bool
{
    $device = ini_get('opencl.array_backend') === 'host' ? null : Context::default()->device;
    return $device && ($dtype !== DType::Float64 || $device->supports('cl_khr_fp64'));
}

/** The widest floats that the device's kernels compute. Wider ones would run on the host, and test no kernel. */
function device_float(): DType
{
    return runs_expressions(DType::Float64) ? DType::Float64 : DType::Float32;
}

/**
 * The largest of some errors, or NaN if any is NaN. PHP's max() passes over a NaN that is not first.
 *
 * @param non-empty-list<int|float> $errors
 */
function largest_error(array $errors): float
{
    return array_filter($errors, is_nan(...)) ? NAN : max($errors);
}

/** For --SKIPIF--. With no device the test runs, and fails. */
function skip_unless_groups_of_256(): void
{
    if (OpenCL\Device::all() && Context::default()->device->info(CL_DEVICE_MAX_WORK_GROUP_SIZE) < 256) {
        exit('skip the device has no work-groups of 256');
    }
}

/** How much a counter of cl_stats() grows during the call. */
function growth(string $counter, callable $work): int
{
    $before = cl_stats()[$counter];
    $work();
    return cl_stats()[$counter] - $before;
}

/** A new folder, with a space in its name, that is removed when the test ends. */
function scratch_folder(): string
{
    mkdir($folder = sys_get_temp_dir() . '/opencl arrays ' . bin2hex(random_bytes(6)));
    register_shutdown_function(function () use ($folder) {
        array_map(fn ($name) => unlink("$folder/$name"), array_diff(scandir($folder), ['.', '..']));
        rmdir($folder);
    });
    return $folder;
}

/** @param array<int, NDArray> $results */
function decode_argument(mixed $argument, array $results): mixed
{
    return match (is_array($argument) ? array_key_first($argument) ?? 0 : null) {
        'step' => $results[$argument['step']],
        'dtype' => constant(DType::class . "::$argument[dtype]"),
        'float' => unpack('e', base64_decode($argument['float']))[1],
        'bytes' => base64_decode($argument['bytes']),
        0 => array_map(fn ($item) => decode_argument($item, $results), $argument),
        null => $argument,
    };
}

/** Null if the array is NumPy's answer. */
function difference_from_answer(NDArray $result, array $answer): ?string
{
    if ([$result->dtype->name, $result->shape] !== [$answer['dtype'], $answer['shape']]) {
        return json_encode([$result->dtype->name, $result->shape, 'not', $answer['dtype'], $answer['shape']]);
    }
    [$bytes, $wantedBytes] = [$result->toBytes(), base64_decode($answer['bytes'])];
    if ($bytes === $wantedBytes) {
        return null;
    }
    $type = Type::of([
        'Bool' => 'uchar', 'Int8' => 'char', 'Int16' => 'short', 'Int32' => 'int', 'Int64' => 'long',
        'UInt8' => 'uchar', 'UInt16' => 'ushort', 'UInt32' => 'uint', 'UInt64' => 'ulong',
        'Float16' => 'half', 'Float32' => 'float', 'Float64' => 'double',
    ][$answer['dtype']]);
    $actual = cl_unpack($type, $bytes);
    $tolerance = $answer['tolerance'] ? cl_unpack(CL_C_TYPE_DOUBLE, base64_decode($answer['tolerance'])) : [];
    // A device may flush the smallest floats to zero, and an inexact half may be one step away.
    $floor = $answer['dtype'] === 'Float16' && array_sum($tolerance) > 0 ? 2 ** -24 : 2 ** -126;
    foreach (cl_unpack($type, $wantedBytes) as $i => $wanted) {
        $allowed = ($tolerance[$i] ?? 0) + $floor;
        $agrees = $actual[$i] === $wanted || is_float($wanted)
            && (is_nan($wanted) ? is_nan($actual[$i]) : abs($actual[$i] - $wanted) <= $allowed);
        if (!$agrees) {
            return "element $i is " . var_export($actual[$i], true) . ', not ' . var_export($wanted, true);
        }
    }
    return null;
}

/**
 * In a function of its own, so that no variable but `$results` goes on holding an array.
 *
 * @param array<int, NDArray> $results
 */
function call_step(array $results, ?array $subject, string $method, array $arguments): NDArray
{
    [$method, $part] = explode(':', "$method:");
    $callable = [decode_argument($subject, $results) ?? NDArray::class, $method];
    $result = $callable(...decode_argument($arguments, $results));
    return $part === '' ? $result : $result[$part];
}

/**
 * Runs the actions of one of oracle.py's programs. Null if every checked result is NumPy's.
 * With `$crosses` each action may run on another side, so that memory and pending work go back and forth.
 */
function difference_from_numpy(array $actions, bool $crosses): ?string
{
    $results = [];
    foreach ($actions as $number => $action) {
        [$kind, $step] = $action;
        if ($crosses) {
            $sides = in_array('scanWith', array_column($actions, 3)) ? ['auto', 'device'] : ['auto', 'device', 'host'];
            ini_set('opencl.array_backend', $sides[crc32("$number of " . count($actions)) % count($sides)]);
        }
        try {
            if ($kind === 'call') {
                $results[$step] = call_step($results, ...array_slice($action, 2));
            } elseif ($kind === 'drop') {
                unset($results[$step]);
            } elseif ($kind === 'eval') {
                $results[$step]->eval();
            } elseif ($difference = difference_from_answer($results[$step], $action[2])) {
                return "\$$step: $difference";
            }
        } catch (Throwable $error) {
            return "$kind \$$step: {$error->getMessage()}";
        }
    }
    return null;
}

function show_argument(mixed $argument): string
{
    return match (is_array($argument) ? array_key_first($argument) ?? 0 : null) {
        'step' => "\$$argument[step]",
        'dtype' => $argument['dtype'],
        'bytes' => '...',
        0 => '[' . implode(', ', array_map(show_argument(...), $argument)) . ']',
        default => var_export(decode_argument($argument, []), true),
    };
}

function show_action(array $action): string
{
    [$kind, $step, $subject, $method, $arguments] = $action + [2 => null, null, null];
    if ($kind !== 'call') {
        return "$kind \$$step";
    }
    $receiver = $subject ? show_argument($subject) . '->' : '';
    return "\$$step = $receiver$method(" . substr(show_argument($arguments), 1, -1) . ')';
}

/**
 * Runs `$count` random programs from `$seed` on, and prints each that differs from NumPy.
 * Each `$alike` seeds in a row share their structure, and so most of their kernels.
 */
function compare_with_numpy(int $seed, int $count, int $alike = 1, bool $crosses = false): bool
{
    $arguments = ["$seed", "$count", "$alike", runs_expressions(DType::Float64) ? '' : 'no-expressions'];
    $oracle = proc_open([python(), '-B', __DIR__ . '/oracle.py', ...$arguments], [1 => ['pipe', 'w']], $pipes);
    for ($agreed = 0; $program = json_decode((string) fgets($pipes[1]), true);) {
        if (($difference = difference_from_numpy($program['actions'], $crosses)) === null) {
            $agreed++;
        } else {
            $shown = implode('; ', array_map(show_action(...), $program['actions']));
            echo "seed $program[seed]: $difference\n    $shown\n";
        }
    }
    proc_close($oracle);
    echo "$agreed of $count programs agree with NumPy\n";
    return $count > 0 && $agreed === $count;
}
