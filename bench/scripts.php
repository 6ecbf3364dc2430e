<?php

// Short scripts as whole processes, with default settings and the driver's cache empty, beside the same in NumPy.
// Then single operations on 100 elements.

declare(strict_types=1);

use OpenCL\NDArray;

require __DIR__ . '/lib/measure.php';

const SCRIPTS = [
    'summary' => 'mean, deviation and median of 500 numbers',
    'groups' => 'top groups of 1,000 rows',
    'report' => 'a report over 10⁶ rows from SQLite',
    'trend' => 'a trend, a spectrum and a moving average of 10⁶ samples',
];

/** @param list<string> $command */
function output_of(array $command, string $cache): string
{
    $variables = ['POCL_CACHE_DIR' => $cache, 'CUDA_CACHE_PATH' => $cache, 'MESA_SHADER_CACHE_DIR' => $cache];
    $process = proc_open($command, [1 => ['pipe', 'w']], $pipes, null, $variables + getenv());
    $output = stream_get_contents($pipes[1]);
    verify(proc_close($process) === 0, "$command[0] failed: $output");
    return $output;
}

function write_orders(string $path): void
{
    (new PDO("sqlite:$path"))->exec('CREATE TABLE orders AS
        WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 1000000)
        SELECT 100000001 + i * 7919 % 20011 AS customer, i % 24 AS month, i * i % 99991 / 100.0 AS amount
        FROM numbers');
}

$python = getenv('OPENCL_TEST_PYTHON') ?: 'python3';
mkdir($folder = sys_get_temp_dir() . '/opencl-scripts-' . bin2hex(random_bytes(6)), 0700);
write_orders($orders = "$folder/orders.sqlite");
foreach (SCRIPTS as $name => $label) {
    $twin = [$python, __DIR__ . "/scripts/$name.py", $orders];
    $answer = output_of($twin, $folder);
    $run = fn (array $command, string $wanted): Closure => fn (): float => timed(
        fn (): string => output_of($command, "$folder/" . bin2hex(random_bytes(6))),
        fn (string $output): bool => $output === $wanted,
    );
    $time = medians([
        'ours' => $run([PHP_BINARY, __DIR__ . "/scripts/$name.php", $orders], $answer),
        'NumPy' => $run($twin, $answer),
        'empty' => $run([PHP_BINARY, '-r', ''], ''),
    ], 7);
    $ours = show_time($time['ours']) . '; an empty script ' . show_time($time['empty']);
    $ratio = sprintf('%.2f × the time', $time['ours'] / $time['NumPy']);
    row($label, $ours, 'NumPy ' . show_time($time['NumPy']), $ratio);
}

$a = NDArray::arange(100.0)->sin()->eval();
$b = ($a + 1)->eval();
$operations = [
    'a + b' => fn (): NDArray => ($a + $b)->eval(),
    'np.exp(a)' => fn (): NDArray => $a->exp()->eval(),
    'a.sum()' => fn (): NDArray => $a->sum()->eval(),
    'a.mean()' => fn (): NDArray => $a->mean()->eval(),
    'a.std()' => fn (): NDArray => $a->std()->eval(),
    'a @ b' => fn (): NDArray => $a->matmul($b)->eval(),
    'np.sort(a)' => fn (): NDArray => $a->sort()->eval(),
    'np.median(a)' => fn (): NDArray => $a->median()->eval(),
];
foreach ($operations as $expression => $operation) {
    $batch = function () use ($operation): void {
        for ($turn = 0; $turn < 5000; $turn++) {
            $operation();
        }
    };
    $ours = min(array_map(fn (): float => timed($batch), range(1, 9))) / 5000;
    $theirs = (float) output_of([$python, __DIR__ . '/scripts/one_operation.py', $expression], $folder);
    row_time_ratio("`$expression` of 100 elements", $ours, 'NumPy', $theirs);
}
proc_close(proc_open(['rm', '-r', $folder], [], $pipes));
