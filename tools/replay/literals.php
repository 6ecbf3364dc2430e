<?php

// PHP values as C expressions.

namespace OpenCL\Fuzz;

/** Stops the translation of a call that C cannot make. The message is the heading that it is counted under. */
final class Inexpressible extends \Exception
{
    public const WRONG_TYPE = 'a wrong PHP type or shape, or a closed handle';
}

/** A negative number stands for the unsigned one with the same bits. */
function c_number(mixed $value, int $bits = 64): string
{
    if (!is_int($value)) {
        throw new Inexpressible(Inexpressible::WRONG_TYPE);
    }
    if ($bits === 32 && ($value < -(1 << 31) || $value >= 1 << 32)) {
        throw new Inexpressible("a number that does not fit C's parameter");
    }
    return $value === PHP_INT_MIN ? 'INT64_MIN' : (string) $value;
}

function c_quoted(string $bytes): string
{
    // Always three digits, so that a digit may follow. A question mark could start a trigraph.
    $escape = fn (array $match): string => sprintf('\\%03o', ord($match[0]));
    return '"' . preg_replace_callback('/[^ -~]|["\\\\?]/', $escape, $bytes) . '"';
}

function c_text(mixed $value): string
{
    return match (true) {
        $value === null => 'NULL',
        !is_string($value) => throw new Inexpressible(Inexpressible::WRONG_TYPE),
        str_contains($value, "\0") => throw new Inexpressible('a NUL in a C string'),
        default => c_quoted($value),
    };
}

function c_bytes(mixed $value): string
{
    return match (true) {
        $value === null => 'NO_BYTES',
        !is_string($value) => throw new Inexpressible(Inexpressible::WRONG_TYPE),
        strlen(count_chars($value, 3)) === 1 => sprintf('repeated(%d, %d)', ord($value[0]), strlen($value)),
        default => sprintf('bytes(%s, %d)', c_quoted($value), strlen($value)),
    };
}

/**
 * @param ?array<mixed> $values
 * @param callable(mixed): string $write
 */
function c_list(string $type, ?array $values, callable $write): string
{
    return $values ? "LIST($type, " . implode(', ', array_map($write, $values)) . ')' : 'EMPTY';
}

/** @param array<mixed> $values */
function c_triple(array $values, int $spare): string
{
    return count($values) > 3
        ? throw new Inexpressible(Inexpressible::WRONG_TYPE)
        : 'TRIPLE(' . implode(', ', array_map(c_number(...), array_pad(array_values($values), 3, $spare))) . ')';
}

/** @param list<string> $items */
function c_properties(array $items): string
{
    // Two zeros, since the first may end a list of counts.
    return '(const intptr_t[]){' . implode(', ', [...$items, 0, 0]) . '}';
}

/** @param array<mixed> $format */
function c_format(array $format): string
{
    $order = c_number($format['image_channel_order'] ?? $format[0] ?? null, 32);
    $type = c_number($format['image_channel_data_type'] ?? $format[1] ?? null, 32);
    return count($format) === 2
        ? "(cl_image_format){{$order}, $type}"
        : throw new Inexpressible(Inexpressible::WRONG_TYPE);
}

/** The driver's part of what CL_PROGRAM_BINARIES gave, with its damage. Other bytes go as they are. */
function c_binary(string $sealed): string
{
    // The magic and three numbers, then the device's name and the signatures, each after its length.
    for ([$at, $part] = [20, 0]; $part < 2 && str_starts_with($sealed, 'PHPCLBIN'); $part++) {
        $at += 8 + unpack('P', str_pad(substr($sealed, $at, 8), 8, "\0"))[1];
    }
    return c_bytes($part === 2 ? substr($sealed, $at + 8) : $sealed);
}
