<?php

// What the tests of the host backend share.

require_once __DIR__ . '/../arrays/arrays.inc';

/** Whether this process has loaded an OpenCL library. */
function has_opened_driver(): bool
{
    return (bool) preg_match('/libOpenCL|libpocl|Rusticl/', file_get_contents('/proc/self/maps'));
}

function thread_count(): int
{
    return count(glob('/proc/self/task/*'));
}

/** The sides on which some work ran. */
function sides_of(callable $work): array
{
    $sides = array_unique(array_column(OpenCL\Context::default()->profile($work), 'backend'));
    sort($sides);
    return $sides;
}

/** The environment of a process that finds no OpenCL loader. */
function without_loader(): array
{
    $folder = scratch_folder();
    file_put_contents("$folder/libOpenCL.so", 'no library');
    file_put_contents("$folder/libOpenCL.so.1", 'no library');
    return ['LD_LIBRARY_PATH' => rtrim("$folder:" . getenv('LD_LIBRARY_PATH'), ':'), 'OPENCL_DYLIB_PATH' => null];
}

/** Runs a script with the usual imports and these helpers, in a new process with default settings. */
function output_of(string $script, array $environment = [], string ...$settings): string
{
    $imports = 'use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};';
    $helpers = 'require ' . var_export(__FILE__, true) . ';';
    $settings = ['opencl.array_backend=auto', ...$settings];
    $options = array_merge(...array_map(fn ($setting) => ['-d', $setting], $settings));
    $output = run_php([...$options, '-r', $imports . $helpers . $script], $environment)[1];
    // Mesa's compiler prints warnings of its own.
    return preg_replace('/^MESA:.*\n/m', '', $output);
}
