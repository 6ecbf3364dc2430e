<?php

// Runs the calls that oracle.py makes up, and hands it their results to judge.

use OpenCL\DType;
use OpenCL\NDArray;

require_once __DIR__ . '/../arrays/arrays.inc';

function encode_result(mixed $result): mixed
{
    return match (true) {
        $result instanceof NDArray => [
            'array' => [base64_encode($result->toBytes()), $result->dtype->name, $result->shape],
        ],
        $result instanceof DType => $result->name,
        is_array($result) => array_map(encode_result(...), $result),
        default => $result,
    };
}

/** The value of an expression of `$x[0]`, `$x[1]` and so on. Only the call itself may refuse its input. */
function answer(string $code, array $arrays): array
{
    try {
        $x = array_map(fn ($a) => NDArray::fromBytes(base64_decode($a[0]), DType::of($a[1]), $a[2]), $arrays);
        try {
            $result = eval("use OpenCL\\{DType, FFT, Linalg, NDArray}; return $code;");
        } catch (ValueError | TypeError $error) {
            return ['refused' => $error->getMessage()];
        }
        return ['result' => encode_result($result)];
    } catch (Throwable $error) {
        return ['failed' => $error::class . ': ' . substr($error->getMessage(), 0, 600)];
    }
}

/** Prints each case that is wrong, and a line for each family. The arguments are oracle.py's. */
function check_standard(string ...$arguments): bool
{
    ini_set('memory_limit', '-1');
    $expressions = runs_expressions(DType::Float64) ? 'all' : (runs_expressions() ? 'single' : 'none');
    $command = [python(), '-B', __DIR__ . '/oracle.py', ...$arguments, "--expressions=$expressions"];
    $oracle = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes, null, ['OMP_NUM_THREADS' => '1'] + getenv());
    while ($request = json_decode((string) fgets($pipes[1]), true)) {
        if (isset($request['say'])) {
            echo $request['say'], "\n";
        } else {
            fwrite($pipes[0], json_encode(answer(...$request), JSON_PRESERVE_ZERO_FRACTION) . "\n");
        }
    }
    return proc_close($oracle) === 0;
}
