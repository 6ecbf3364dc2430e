<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use ValueError;

/**
 * Refuses a setting that is out of its range, by name. NaN is in no range.
 *
 * @internal
 */
final class Check
{
    /** Null stands for a default, and passes. */
    public static function positive(string $name, int|float|null $value): void
    {
        self::that($value === null || ($value > 0 && $value < INF), $name, 'greater than 0', $value);
    }

    public static function notNegative(string $name, float $value): void
    {
        self::that($value >= 0 && $value < INF, $name, 'at least 0', $value);
    }

    public static function share(string $name, ?float $value): void
    {
        self::that($value === null || ($value >= 0 && $value < 1), $name, 'at least 0 and less than 1', $value);
    }

    public static function that(bool $holds, string $name, string $allowed, mixed $value): void
    {
        if (!$holds) {
            $given = is_float($value) ? var_export($value, true) : json_encode($value);
            throw new ValueError("\$$name must be $allowed, $given given");
        }
    }
}
