<?php

require_once __DIR__ . '/../common.inc';

use OpenCL\{DType, NDArray, OnnxModel};

/** A folder that is removed when the test ends. */
function temporary_folder(): string
{
    mkdir($folder = sys_get_temp_dir() . '/opencl-onnx-' . bin2hex(random_bytes(6)), 0700);
    register_shutdown_function(fn () => proc_close(proc_open(['rm', '-r', $folder], [], $pipes)));
    return $folder;
}

/** Has one of the scripts here write its models, and gives their folder. */
function write_models(string $script, string ...$arguments): string
{
    $folder = temporary_folder();
    $status = proc_close(proc_open(['python3', '-B', __DIR__ . "/$script.py", $folder, ...$arguments], [], $pipes));
    return $status === 0 ? $folder : throw new RuntimeException("$script.py failed");
}

/** Each case of a folder by its name, with the `path` of its model. */
function cases_in(string $folder): Generator
{
    foreach (glob("$folder/*.json") as $file) {
        $case = json_decode(file_get_contents($file), true, flags: JSON_THROW_ON_ERROR);
        yield basename($file, '.json') => $case + ['path' => substr($file, 0, -4) . 'onnx'];
    }
}

function decoded(?array $value): mixed
{
    $dtypes = array_change_key_case(array_column(DType::cases(), null, 'name'));
    return match (true) {
        $value === null => null,
        isset($value['items']) => array_map(decoded(...), $value['items']),
        isset($value['dtype']) => NDArray::fromBytes(
            base64_decode($value['bytes']),
            $dtypes[$value['dtype']],
            $value['shape'],
        ),
        default => $value['map'] ?? $value['strings'],
    };
}

/** Says how a result differs from the answer, or gives null. Integers and strings must be equal. */
function difference(mixed $actual, mixed $expected, float $rtol, float $atol): ?string
{
    if ($expected instanceof NDArray) {
        if (!$actual instanceof NDArray || [$actual->dtype, $actual->shape] !== [$expected->dtype, $expected->shape]) {
            $describe = fn ($array) => $array instanceof NDArray
                ? $array->dtype->name . json_encode($array->shape)
                : get_debug_type($array);
            return "{$describe($actual)} for {$describe($expected)}";
        }
        // The answers in short floats are rounded after each step, and ours once.
        [$rtol, $atol] = match ($expected->dtype) {
            DType::BFloat16 => [max($rtol, 2 ** -6), max($atol, 2 ** -8)],
            DType::Float16 => [max($rtol, 2 ** -9), max($atol, 2 ** -11)],
            default => [$rtol, $atol],
        };
        return difference($actual->reshape([-1])->toArray(), $expected->reshape([-1])->toArray(), $rtol, $atol);
    }
    if (is_array($expected) && is_array($actual) && array_keys($actual) === array_keys($expected)) {
        foreach ($expected as $key => $item) {
            if (($found = difference($actual[$key], $item, $rtol, $atol)) !== null) {
                return "[$key] $found";
            }
        }
        return null;
    }
    $isClose = is_float($expected) && is_float($actual) && (is_nan($expected)
        ? is_nan($actual)
        : is_finite($expected) && abs($actual - $expected) <= $atol + $rtol * abs($expected));
    return $actual === $expected || $isClose
        ? null
        : substr(var_export($actual, true) . ' for ' . var_export($expected, true), 0, 200);
}

/** Runs a case, and says what is wrong with it or gives null. */
function fault_of(array $case): ?string
{
    $model = OnnxModel::load($case['path']);
    foreach ($case['runs'] as [$inputs, $outputs]) {
        $results = $model->run(array_map(decoded(...), $inputs));
        $found = difference($results, array_map(decoded(...), $outputs), $case['rtol'] ?? 1e-4, $case['atol'] ?? 1e-5);
        if ($found !== null) {
            return $found;
        }
    }
    return null;
}

/** Checks the graphs of graphs.py, or every `$step`-th of those that come in long series. */
function check_graphs(int $step = 1): void
{
    $count = 0;
    foreach (cases_in(write_models('graphs')) as $name => $case) {
        if (preg_match('/-(\d+)$/', $name, $match) && $match[1] % $step !== 0) {
            continue;
        }
        $work = OpenCL\Context::default()->profile(function () use ($case, &$fault) {
            $fault = fault_of($case);
        });
        if (isset($case['isFused']) && $case['isFused'] !== str_contains(json_encode($work), 'attention')) {
            $fault ??= 'the wrong form ran';
        }
        echo $fault === null ? '' : "$name: $fault\n";
        $count++;
    }
    echo "$count graphs\n";
}

/** Checks the onnx package's cases, or every `$step`-th of them. */
function check_standard_cases(int $step = 1): void
{
    $counts = ['all' => 0, 'passed' => 0, 'with our types' => 0, 'passed with our types' => 0];
    $number = 0;
    foreach (cases_in(write_models('standard')) as $name => $case) {
        if ($number++ % $step !== 0) {
            continue;
        }
        $counts['all']++;
        $counts['with our types'] += $case['hasOurTypes'];
        try {
            // ONNX names no generator, so these answers cannot be met.
            $fault = str_contains($name, 'bernoulli') ? 'random' : fault_of($case);
        } catch (OpenCL\Exception | ValueError $error) {
            $fault = str_contains($error->getMessage(), 'not supported') ? 'refused' : $error->getMessage();
            if (getenv('SHOW_REFUSED')) {
                echo "$name: ", strstr($error->getMessage(), ': '), "\n";
            }
        }
        $counts['passed'] += $fault === null;
        $counts['passed with our types'] += $fault === null && $case['hasOurTypes'];
        if (!in_array($fault, [null, 'refused', 'random'], true)) {
            echo "$name: $fault\n";
        }
    }
    foreach ($counts as $label => $count) {
        echo "$label: $count\n";
    }
}
