<?php

// The time to a model's first result on the device: with the driver's disk cache empty, and in a second process.

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/lib/measure.php';

function layer_norm(NDArray $x, NDArray $gain): NDArray
{
    $centered = $x - $x->mean(-1, keepdims: true);
    return $centered / (($centered * $centered)->mean(-1, keepdims: true) + 1e-5)->sqrt() * $gain + $gain;
}

/** Two layers of a transformer's encoder on 13 tokens, pooled to a vector of length 1. */
function encode(): NDArray
{
    $weights = function (int ...$shape): NDArray {
        $values = array_map(sin(...), range(1, array_product($shape)));
        return NDArray::from($values, DType::Float32)->reshape($shape);
    };
    [$square, $wide, $gain] = [$weights(96, 96), $weights(96, 384), $weights(96)];
    $x = layer_norm($weights(50, 96)->take(range(3, 15), 0) + $weights(13, 96), $gain);
    $heads = fn (NDArray $x): NDArray => ($x->matmul($square) + $gain)->reshape([13, 3, 32])->transpose([1, 0, 2]);
    for ($layer = 0; $layer < 2; $layer++) {
        $scores = $heads($x)->matmul($heads($x)->transpose([0, 2, 1])) / 32;
        $scores = ($scores - $scores->max(-1, keepdims: true))->exp();
        $mixed = ($scores / $scores->sum(-1, keepdims: true))->matmul($heads($x));
        $x = layer_norm($x + $mixed->transpose([1, 0, 2])->reshape([13, 96])->matmul($square) + $gain, $gain);
        $hidden = $x->matmul($wide) / 8;
        $hidden = $hidden * 0.5 * (NDArray::map('erf(x)', ['x' => $hidden * M_SQRT1_2]) + 1);
        $x = layer_norm($x + $hidden->matmul($wide->transpose()) + $gain, $gain);
    }
    $pooled = $x->mean(0);
    return $pooled / ($pooled * $pooled)->sum()->sqrt();
}

/** @return array{float, int} a new process's seconds, and the kernels that it built */
function start_process(string $cache): array
{
    $command = [PHP_BINARY, '-n', '-d', 'extension=' . getenv('OPENCL_TEST_EXTENSION')];
    $command = [...$command, '-d', 'opencl.array_backend=device', __FILE__, 'encode'];
    $variables = ['POCL_CACHE_DIR' => $cache, 'CUDA_CACHE_PATH' => $cache, 'MESA_SHADER_CACHE_DIR' => $cache];
    $seconds = timed(function () use ($command, $variables, &$built): void {
        $process = proc_open($command, [1 => ['pipe', 'w']], $pipes, null, $variables + getenv());
        $built = stream_get_contents($pipes[1]);
        verify(proc_close($process) === 0, "the model failed: $built");
    });
    return [$seconds, (int) $built];
}

if (isset($argv[1])) {
    $squares = array_map(fn (float $value): float => $value ** 2, encode()->toArray());
    verify(abs(array_sum($squares) - 1) < 1e-4, 'the vector has another length');
    exit((string) cl_stats()['programs_built']);
}
mkdir($cache = sys_get_temp_dir() . '/opencl-cold-' . bin2hex(random_bytes(6)), 0700);
[$first, $built] = start_process($cache);
row("a model of $built kernels, in the first process", show_time($first), '', '');
row('in a later process', show_time(medians([fn (): float => start_process($cache)[0]], 5)[0]), '', '');
proc_close(proc_open(['rm', '-r', $cache], [], $pipes));
