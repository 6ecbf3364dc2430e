<?php

// What every test shares. Tests run on the device that OpenCL\Context::default() picks, and fail without one.

const OCLGRIND_DRIVER = '/usr/lib/oclgrind/liboclgrind-rt-icd.so';

/** @return resource */
function test_device()
{
    return cl_get_context_info(OpenCL\Context::default(), CL_CONTEXT_DEVICES)[0];
}

/** It answers 0 for a kernel's local memory and for its most sub-groups, to C as well. */
function is_pocl_6(): bool
{
    $platform = cl_get_device_info(test_device(), CL_DEVICE_PLATFORM);
    return str_contains(cl_get_platform_info($platform, CL_PLATFORM_VERSION), 'PoCL 6.');
}

/** A new context on the test device, and a queue: [$context, $queue, $device]. */
function setup(int $queueProperties = 0): array
{
    $device = test_device();
    $context = cl_create_context($device);
    return [$context, cl_create_command_queue($context, $device, $queueProperties), $device];
}

/** @return resource */
function build_kernel($context, string $source, string $name, ?string $options = null)
{
    $program = cl_create_program_with_source($context, $source);
    cl_build_program($program, null, $options) or exit("the test's kernel does not build\n");
    return cl_create_kernel($program, $name);
}

/** Prints what a call throws or warns, or that it did neither. */
function show_failure(callable $call): void
{
    $failed = false;
    set_error_handler(function (int $level, string $message) use (&$failed) {
        $failed = true;
        echo $level === E_DEPRECATED ? 'Deprecated' : 'Warning', ": $message\n";
    });
    try {
        $call();
    } catch (Throwable $error) {
        $failed = true;
        echo $error::class, ': ', $error->getMessage(), "\n";
    } finally {
        restore_error_handler();
    }
    echo $failed ? '' : "no failure\n";
}

/** What `show_failure()` prints, as a string. */
function failure_of(callable $call): string
{
    ob_start();
    show_failure($call);
    return rtrim(ob_get_clean());
}

/** Prints "$label: ok" if the call's failure contains the text. */
function check_failure(string $label, callable $call, string $text): void
{
    $failure = failure_of($call);
    check($label, str_contains($failure, $text) ? $text : $failure, $text);
}

/** Prints "$label: ok", or both values. */
function check(string $label, mixed $actual, mixed $expected): void
{
    $show = fn ($value) => substr(var_export($value, true), 0, 2000);
    echo $label, ': ', $actual === $expected ? 'ok' : "got {$show($actual)}, expected {$show($expected)}", "\n";
}

/** For --SKIPIF--: skips where the device answers a query with nothing. With no device the test runs, and fails. */
function skip_unless_device_has(int $query, string $capability): void
{
    if (OpenCL\Device::all() && !cl_get_device_info(test_device(), $query)) {
        exit("skip the device has no $capability");
    }
}

/**
 * For --SKIPIF--: skips on a machine that lacks a tool, as one with a GPU and no access to packages may. `./dev test`
 * installs every tool, so there nothing is skipped, and a test that misses one fails.
 */
function skip_without(string $tool): void
{
    if (getenv('OPENCL_TEST_HAS_TOOLS')) {
        return;
    }
    require_once __DIR__ . '/worker/servers.inc';
    $python = fn (string $code) => proc_close(proc_open(['python3', '-c', $code], [2 => ['null']], $pipes)) === 0;
    $isPresent = match ($tool) {
        'Oclgrind' => is_file(OCLGRIND_DRIVER),
        'PoCL' => run_php(['-r', 'cl_get_platform_ids() or exit(1);'], ['OCL_ICD_VENDORS' => 'pocl.icd'])[0] === 0,
        'cgi-fcgi' => (bool) shell_exec('command -v cgi-fcgi'),
        'php-fpm' => Worker\Fpm::binary() !== null,
        'fortunes' => is_file('/usr/share/games/fortunes/law'),
        'the data of scikit-learn' => (bool) getenv('OPENCL_TEST_DIGITS'),
        'array-api-strict' => $python('import array_api_strict'),
        'onnx 1.24' => $python('import onnx; assert onnx.__version__.startswith("1.24.")'),
    };
    $isPresent or exit("skip this machine lacks $tool");
}

/** Runs PHP with this extension in a new process: [exit status, output]. $environment adds to this one's. */
function run_php(array $arguments, array $environment = []): array
{
    $php = [getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY, '-d', 'display_errors=1', '-d', 'log_errors=0'];
    if (isset($environment['OCL_ICD_VENDORS'])) {
        // The drivers that this one names would be loaded too.
        $environment['OCL_ICD_FILENAMES'] = null;
    }
    $environment = array_filter($environment + getenv(), fn ($value) => $value !== null);
    $streams = [1 => ['pipe', 'w'], 2 => ['redirect', 1]];
    $process = proc_open([...$php, ...$arguments], $streams, $pipes, null, $environment);
    $output = stream_get_contents($pipes[1]);
    return [proc_close($process), $output];
}

function resident_kilobytes(): int
{
    preg_match('/VmRSS:\s*(\d+)/', file_get_contents('/proc/self/status'), $match);
    return (int) $match[1];
}
