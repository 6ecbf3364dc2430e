<?php

/** Platforms and devices. */

use OpenCL\Device;

/**
 * Lists the installed drivers' platforms.
 *
 * @return list<resource>|false
 */
function cl_get_platform_ids(): array|false
{
}

/**
 * Answers one `CL_PLATFORM_*` query, or all of them.
 *
 * @param resource $platform
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_platform_info($platform, ?int $name = null): mixed
{
}

/**
 * Lets the driver free its compiler.
 *
 * @param resource $platform
 */
function cl_unload_platform_compiler($platform): bool
{
}

/**
 * Lists the devices of a `CL_DEVICE_TYPE_*`.
 *
 * @param resource|null $platform Null for the platform that has the best such device.
 * @return list<resource>|false
 */
function cl_get_device_ids($platform = null, int $device_type = CL_DEVICE_TYPE_DEFAULT): array|false
{
}

/**
 * Answers one `CL_DEVICE_*` query, or all of them.
 *
 * @param resource|Device $device
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_device_info($device, ?int $name = null): mixed
{
}

/**
 * Splits a device into sub-devices.
 *
 * @param resource|Device $device
 * @param array<int, int> $properties A scheme and its numbers: `[CL_DEVICE_PARTITION_EQUALLY, 2]`.
 * @param mixed $errcode
 * @param-out int $errcode
 * @return list<resource>|false
 */
function cl_create_sub_devices($device, array $properties, &$errcode = null): array|false
{
}

/**
 * Reads the host's clock as the driver sees it, in nanoseconds.
 *
 * @param resource|Device $device
 */
function cl_get_host_timer($device): int|false
{
}

/**
 * Reads the device's clock and then the host's, in nanoseconds.
 *
 * @param resource|Device $device
 * @return array{int, int}|false
 */
function cl_get_device_and_host_timer($device): array|false
{
}
