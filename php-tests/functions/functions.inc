<?php

// What the tests of the cl_* functions share.

require_once __DIR__ . '/../common.inc';

const ADD_SOURCE = 'kernel void add(global int *values, int amount) { values[get_global_id(0)] += amount; }';

/** @return resource */
function int_buffer(mixed $context, array $values)
{
    return cl_create_buffer($context, CL_MEM_READ_WRITE, 4 * count($values), pack('l*', ...$values));
}

/** @return list<int> */
function read_ints(mixed $queue, mixed $buffer): array
{
    return array_values(unpack('l*', cl_enqueue_read_buffer($queue, $buffer)));
}

/** Sets a kernel's arguments in order, and launches it. */
function launch(mixed $queue, mixed $kernel, array $arguments, int|array $global = 1, ?int $local = null): void
{
    foreach ($arguments as $index => $value) {
        cl_set_kernel_arg($kernel, $index, $value);
    }
    cl_enqueue_nd_range_kernel($queue, $kernel, $global, $local);
}

/** What a kernel with `add`'s parameters makes of [1, 2] and 10. */
function run_add(mixed $queue, mixed $kernel): array
{
    $values = int_buffer(cl_get_command_queue_info($queue, CL_QUEUE_CONTEXT), [1, 2]);
    launch($queue, $kernel, [$values, 10], 2);
    return read_ints($queue, $values);
}

/** Bytes that are never zero, and that repeat at no power of two. */
function sample_bytes(int $length): string
{
    return substr(str_repeat(pack('C*', ...range(1, 251)), intdiv($length, 251) + 1), 0, $length);
}

/**
 * The specification's copy of a rectangle, done on strings. Each place is [x, y, z, row pitch, slice pitch].
 *
 * @param array{int, int, int} $region bytes, rows and slices
 */
function copy_rectangle(string $source, array $from, string $target, array $to, array $region): string
{
    $offset = fn (array $at, int $y, int $z): int => ($at[2] + $z) * $at[4] + ($at[1] + $y) * $at[3] + $at[0];
    for ($z = 0; $z < $region[2]; $z++) {
        for ($y = 0; $y < $region[1]; $y++) {
            $row = substr($source, $offset($from, $y, $z), $region[0]);
            $target = substr_replace($target, $row, $offset($to, $y, $z), $region[0]);
        }
    }
    return $target;
}

/** Prints "$label: ok" if the array has these entries, among others. */
function check_has(string $label, array $actual, array $expected): void
{
    $absent = array_map(fn () => 'absent', $expected);
    check($label, array_replace($absent, array_intersect_key($actual, $expected)), $expected);
}

function device_has(int $query, int $bits = -1): bool
{
    return (cl_get_device_info(test_device(), $query) & $bits) !== 0;
}

/** For --SKIPIF--. With no device the test runs, and fails. */
function skip_unless(callable $present, string $capability): void
{
    if (OpenCL\Device::all() && !$present()) {
        exit("skip the device has no $capability");
    }
}

function has_sub_devices(): bool
{
    return cl_get_device_info(test_device(), CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1;
}

function has_host_timer(): bool
{
    $platform = cl_get_device_info(test_device(), CL_DEVICE_PLATFORM);
    return cl_get_platform_info($platform, CL_PLATFORM_HOST_TIMER_RESOLUTION) > 0;
}

/** @return array<string, ReflectionFunction> */
function all_functions(): array
{
    return array_filter(
        (new ReflectionExtension('opencl'))->getFunctions(),
        fn ($function) => !$function->inNamespace(),
    );
}
