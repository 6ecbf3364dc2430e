<?php

/** Packing, errors and counters. */

use OpenCL\Type;

/**
 * Lays values out as OpenCL C does, for a `CL_C_TYPE_*` constant or a `Type`.
 *
 * @param array<mixed> $values Numbers; a list for each vector or array; for each struct an array keyed by field.
 * @throws \OpenCL\Exception if the result would not fit in memory.
 */
function cl_pack(Type|int $type, array $values): string
{
}

/**
 * The reverse of `cl_pack()`.
 *
 * @return list<mixed>
 * @throws \OpenCL\Exception if the result would not fit in memory.
 */
function cl_unpack(Type|int $type, string $bytes): array
{
}

/**
 * Closes a handle now, as `fclose()` closes a stream.
 *
 * @param resource|object $handle
 */
function cl_release($handle): void
{
}

/** The status of the last `cl_*` call that a driver could have failed. */
function cl_last_error(): int
{
}

/** An error code's name, such as `INVALID_VALUE`, or `UNKNOWN`. */
function cl_error_name(int $code): string
{
}

/**
 * This process's counters.
 *
 * @return array{live_handles: int, device_bytes: int, host_bytes: int, programs_built: int, kernels_launched: int}
 */
function cl_stats(): array
{
}
