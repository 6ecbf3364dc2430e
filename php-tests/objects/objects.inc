<?php

require __DIR__ . '/../common.inc';

const SAXPY = 'kernel void saxpy(float a, global const float *x, global float *y)
    { size_t i = get_global_id(0); y[i] += a * x[i]; }';

/** Stores the macro VALUE, for value_of(). */
const STORE_VALUE = 'kernel void store(global int *out) { *out = VALUE; }';

/** What a program's store() kernel stores. */
function value_of(OpenCL\Program $program): int
{
    $out = OpenCL\Context::default()->buffer(1, 'int');
    $program->kernel('store')->run([$out], 1);
    return $out->toArray()[0];
}

/** How many programs $work has the driver build. */
function builds_during(callable $work): int
{
    $before = cl_stats()['programs_built'];
    $work();
    return cl_stats()['programs_built'] - $before;
}

/** The log of a build that must fail. */
function failed_log(callable $build): string
{
    try {
        $build();
    } catch (OpenCL\BuildException $error) {
        return $error->log;
    }
    exit("the build did not fail\n");
}

/** "file:line" of a log's first error, with the file's folder left out. */
function first_error_place(string $log): string
{
    $line = current(preg_grep('/error/', explode("\n", $log)));
    return preg_match('~([\w.]+):(\d+):~', $line, $match) ? "$match[1]:$match[2]" : $log;
}

/**
 * A folder with these files, which goes when the script ends.
 *
 * @param array<string, string> $files
 */
function folder_with(array $files): string
{
    $folder = realpath(sys_get_temp_dir()) . '/opencl-test-' . bin2hex(random_bytes(6));
    foreach ($files as $name => $contents) {
        is_dir(dirname("$folder/$name")) || mkdir(dirname("$folder/$name"), recursive: true);
        file_put_contents("$folder/$name", $contents);
    }
    // Another process, since a test may have set open_basedir.
    register_shutdown_function(fn () => proc_close(proc_open(['rm', '-r', $folder], [], $pipes)));
    return $folder;
}
