<?php

// What the tests of the examples' models share.

use OpenCL\Context;
use OpenCL\NDArray;

require_once __DIR__ . '/../arrays/arrays.inc';
require_once __DIR__ . '/../manual/blocks.inc';

const EXAMPLES = __DIR__ . '/../../examples';

/** As scratch_folder(), but it may hold folders. */
function scratch_tree(): string
{
    mkdir($folder = sys_get_temp_dir() . '/opencl models ' . bin2hex(random_bytes(6)));
    register_shutdown_function(remove_tree(...), $folder);
    return $folder;
}

/** Calls a function of reference.py, and gives its result. */
function reference(string $function, mixed ...$arguments): mixed
{
    $code = "import json; sys.dont_write_bytecode = True; sys.path.insert(0, sys.argv[1]); import reference\n"
        . "print(json.dumps(reference.$function(*json.loads(sys.argv[2])), default=np.ndarray.tolist))";
    return json_decode(numpy($code, __DIR__, json_encode($arguments)), true);
}

/** Prints "$label: ok" if the shapes are equal, and no element is further than the tolerance from the answer's. */
function check_close(string $label, NDArray $result, array $answer, float $tolerance): void
{
    $wanted = NDArray::from($answer);
    $values = fn (NDArray $array): array => $array->reshape([-1])->toArray();
    $far = $result->shape !== $wanted->shape ? ['shape' => $result->shape] : array_filter(
        array_map(fn ($a, $b) => $a - $b, $values($result), $values($wanted)),
        fn (float $difference) => !(abs($difference) <= $tolerance),
    );
    check($label, array_slice($far, 0, 3, true), []);
}

/** Prints "$label: ok" if the work launches kernels in Float32, and none in Float64, which most GPUs do slowly. */
function check_no_doubles(string $label, callable $work): void
{
    $names = array_column(Context::default()->profile(fn () => json_encode($work())), 'name');
    check($label, preg_grep('/Float32/', $names) ? preg_grep('/Float64/', $names) : 'no kernel of floats', []);
}

/** Runs a command of examples/ within the default memory limit, and with no way to a hub: [exit status, output]. */
function run_example(string $script, string ...$arguments): array
{
    $environment = ['HF_ENDPOINT' => 'file:///no-hub', 'MODEL_CACHE' => scratch_tree()];
    return run_php(['-d', 'memory_limit=128M', EXAMPLES . "/$script", ...$arguments], $environment);
}

/** Prints "$label: ok" if the command fails with one line that contains the text. */
function check_refusal(string $label, array $outcome, string $text): void
{
    $lines = preg_grep('/^Loading /', explode("\n", trim($outcome[1])), PREG_GREP_INVERT);
    check($label, $outcome[0] === 1 && count($lines) === 1 && str_contains($outcome[1], $text) ?: $outcome, true);
}

/** `php -S` on a free port of this machine, with one script for every request. It ends with the test. */
function serve(string $script, array $environment, string $log): string
{
    $settings = ['-d', 'display_errors=1', '-d', 'log_errors=0', '-d', 'memory_limit=128M'];
    $streams = [['file', '/dev/null', 'r'], ['file', $log, 'a'], ['file', $log, 'a']];
    $command = [PHP_BINARY, ...$settings, '-S', '127.0.0.1:0', $script];
    $server = proc_open($command, $streams, $pipes, null, $environment + getenv());
    register_shutdown_function(fn () => proc_terminate($server) && proc_close($server));
    while (!preg_match('~(http://127\.0\.0\.1:\d+)\) started~', file_get_contents($log), $found)) {
        proc_get_status($server)['running'] ? usleep(5000) : exit(file_get_contents($log));
    }
    return $found[1];
}
