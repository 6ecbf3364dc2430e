<?php

// What loading the extension costs a script that never uses it.

declare(strict_types=1);

require __DIR__ . '/lib/measure.php';

/** @param list<string> $arguments */
function php_output(array $arguments): string
{
    $process = proc_open([PHP_BINARY, '-n', ...$arguments], [1 => ['pipe', 'w']], $pipes);
    $output = stream_get_contents($pipes[1]);
    verify(proc_close($process) === 0, "PHP failed: $output");
    return $output;
}

$load = ['-d', 'extension=' . getenv('OPENCL_TEST_EXTENSION')];
$script = ['-r', 'echo (int) extension_loaded("opencl");'];
$time = medians([
    'with' => fn () => timed(fn () => php_output([...$load, ...$script]), fn (string $loaded) => $loaded === '1'),
    'without' => fn () => timed(fn () => php_output($script), fn (string $loaded) => $loaded === '0'),
], repeats: 151, warmUps: 5);

$mapped = php_output([...$load, '-r', 'readfile("/proc/self/maps");']);
verify(!str_contains($mapped, 'libOpenCL.so'), 'the OpenCL loader was opened');
row_time_added('starting PHP, the extension unused; no driver opened', $time['with'], 'PHP', $time['without']);
