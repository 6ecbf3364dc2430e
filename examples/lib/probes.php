<?php

// All that doctor.php asks of the drivers. Any of it can crash or hang, so each function is called by isolated().

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\Device;

const NO_LOADER = -2000;

/**
 * @return array{
 *     loader: string,
 *     platforms: list<string>,
 *     drivers: list<string>,
 *     devices: list<array{name: string, kind: string, platform: string}>,
 *     environment: array<string, string>,
 * }
 */
function survey_drivers(): array
{
    $platforms = @cl_get_platform_ids() ?: [];
    return [
        'loader' => cl_last_error() === NO_LOADER ? 'not found: install ocl-icd-libopencl1' : loader_file(),
        'platforms' => array_column(array_map(cl_get_platform_info(...), $platforms), 'name'),
        'drivers' => array_map(describe_driver(...), $platforms),
        'devices' => array_map(
            fn (Device $device): array
                => ['name' => $device->name, 'kind' => $device->kind, 'platform' => $device->platformName],
            Device::all(),
        ),
        // Read last, since the extension sets POCL_CACHE_DIR for a user who has no writable home.
        'environment' => getenv(),
    ];
}

/** The loader's file, once a call has opened it. */
function loader_file(): string
{
    preg_match('~/\S*/libOpenCL\S*~', (string) @file_get_contents('/proc/self/maps'), $match);
    return $match[0] ?? 'found';
}

/** @param resource $platform */
function describe_driver($platform): string
{
    $info = cl_get_platform_info($platform);
    $count = count(@cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL) ?: []);
    return "$info[name], $info[version]: $count " . ($count === 1 ? 'device' : 'devices');
}

/** Throws unless a kernel runs on the device at that place in Device::all(). */
function try_device(int $index): void
{
    $context = new Context(Device::all()[$index] ?? throw new RuntimeException('it is no longer listed'));
    $numbers = $context->buffer([1, 2, 3, 4], 'int');
    $context->build('kernel void square(global int *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }')
        ->kernel('square')
        ->run([$numbers], global: 4);
    if ($numbers->toArray() !== [1, 4, 9, 16]) {
        throw new RuntimeException('its results are wrong');
    }
}

/** Its place in Device::all(). */
function default_device(): int
{
    $device = Context::default()->device
        ?? throw new RuntimeException('arrays and models run on the processor, and kernels cannot run');
    return array_search($device, Device::all(), true);
}
