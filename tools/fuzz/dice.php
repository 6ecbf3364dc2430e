<?php

// Random choices, all from mt_rand().

namespace OpenCL\Fuzz;

// Every byte that the fuzzer or its kernels write is one of these, so any other in a read is someone else's.
const OWN_BYTES = "\0Z";

const SMALL_BOUNDARIES = [-1, 0, 1, 2, 3, 7, 8, 16, 127, 128, 129, 255, 256, 4095, 4096, 65535, 65536];
// A driver may accept these as a size, and then take seconds.
const SLOW_BOUNDARIES = [1 << 24, (1 << 31) - 1, 1 << 31, (1 << 32) - 1];
const HUGE_BOUNDARIES = [1 << 40, (1 << 40) + 1, 1 << 61, 1 << 62, PHP_INT_MAX - 127, PHP_INT_MAX, PHP_INT_MIN];

function chance(int $percent): bool
{
    return mt_rand(0, 99) < $percent;
}

/** @param non-empty-list<mixed> $choices */
function one_of(array $choices): mixed
{
    return $choices[mt_rand(0, count($choices) - 1)];
}

function own_bytes(int $length): string
{
    return str_repeat(OWN_BYTES[mt_rand(0, 3) ? 1 : 0], $length);
}

/** @return array{int, int} an offset and a length inside $total, both multiples of $unit */
function part_of(int $total, int $unit = 1): array
{
    $units = intdiv($total, $unit);
    $first = chance(40) ? 0 : mt_rand(0, max(0, $units - 1));
    $length = chance(40) ? $units - $first : mt_rand(min(1, $units), $units - $first);
    return [$first * $unit, chance(1) ? 0 : $length * $unit];
}

/** One of the CL_* constants with that prefix, or null for the whole table. */
function query(string $prefix): ?int
{
    static $families = [];
    $families[$prefix] ??= array_values(array_filter(
        get_defined_constants(true)['opencl'],
        fn (string $name): bool => str_starts_with($name, $prefix),
        ARRAY_FILTER_USE_KEY,
    ));
    return chance(15) ? null : one_of($families[$prefix]);
}
