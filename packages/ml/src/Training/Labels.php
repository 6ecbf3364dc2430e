<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use OpenCL\NDArray;
use TypeError;
use ValueError;

/**
 * Numbers the classes that a list of labels has.
 *
 * @internal
 */
final class Labels
{
    /** @var list<int|float|string|bool> the distinct labels, in rising order */
    public readonly array $classes;
    /** @var list<int> for each label, its place among the classes */
    public readonly array $codes;

    /** @param iterable<mixed> $labels */
    public function __construct(iterable $labels)
    {
        [$classes, $keys] = [[], []];
        foreach ($labels instanceof NDArray ? $labels->toArray() : $labels as $label) {
            self::check($label, count($keys));
            $key = self::key($label);
            $keys[] = $key;
            $classes[$key] ??= $label;
            if ($classes[$key] !== $label) {
                $both = var_export($classes[$key], true) . ' and ' . var_export($label, true);
                throw new ValueError("\$labels has both $both. Give them one type");
            }
        }
        asort($classes);
        $places = array_flip(array_keys($classes));
        $this->classes = array_values($classes);
        $this->codes = array_map(fn (int|string $key): int => $places[$key], $keys);
    }

    /** A label as the key of a PHP array, which can be neither a float nor a bool. */
    public static function key(int|float|string|bool $label): int|string
    {
        return match (true) {
            // The sum turns -0.0 into 0.0.
            is_float($label) => json_encode($label + 0.0),
            is_bool($label) => (int) $label,
            default => $label,
        };
    }

    private static function check(mixed $label, int $row): void
    {
        if (!is_scalar($label)) {
            $given = get_debug_type($label);
            throw new TypeError("\$labels must hold ints, floats, strings or bools, $given given in row $row");
        }
        if (is_float($label) && !is_finite($label)) {
            throw new ValueError('$labels has ' . var_export($label, true) . " in row $row");
        }
    }
}
