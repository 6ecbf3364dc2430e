<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use OpenCL\ML\ModelException;

/** One JSON object of a model's settings. A value of the wrong kind is refused by name, and null counts as absent. */
final class Options
{
    /**
     * @param array<mixed> $values
     * @param string $source names the object in messages, such as "the config.json of OWNER/NAME"
     */
    public function __construct(public readonly array $values, private readonly string $source)
    {
    }

    public function get(string $name): mixed
    {
        return $this->values[$name] ?? null;
    }

    public function int(string $name, ?int $default = null, int $min = 1): int
    {
        $value = $this->get($name) ?? $default;
        return is_int($value) && $value >= $min ? $value : $this->refuse($name, "must be a whole number from $min on");
    }

    public function positive(string $name, ?float $default = null): float
    {
        $value = $this->get($name) ?? $default;
        $isNumber = is_int($value) || is_float($value);
        return $isNumber && $value > 0 ? $value : $this->refuse($name, 'must be a number above 0');
    }

    public function bool(string $name, bool $default = false): bool
    {
        $value = $this->get($name) ?? $default;
        return is_bool($value) ? $value : $this->refuse($name, 'must be true or false');
    }

    /** @param list<string> $choices */
    public function choice(string $name, array $choices, ?string $default = null): string
    {
        $value = $this->get($name) ?? $default;
        return in_array($value, $choices, true)
            ? $value
            : $this->refuse($name, 'must be one of ' . implode(', ', $choices));
    }

    /** @return array<mixed> */
    public function array(string $name): array
    {
        $value = $this->get($name) ?? [];
        return is_array($value) ? $value : $this->refuse($name, 'must be a list or an object');
    }

    /**
     * Refuses settings that are not implemented, unless they are switched off.
     *
     * @param array<string, mixed> $offValues for each name, the value that has no effect
     */
    public function requireOff(array $offValues): void
    {
        foreach ($offValues as $name => $off) {
            $value = $this->get($name);
            // JSON may spell 1 as 1.0.
            $isOff = is_int($off) ? $value === $off || $value === (float) $off : $value === $off;
            if ($value !== null && !$isOff) {
                $this->refuse($name, 'is not supported');
            }
        }
    }

    public function refuse(string $name, string $reason): never
    {
        $value = json_encode($this->get($name), JSON_UNESCAPED_SLASHES | JSON_PARTIAL_OUTPUT_ON_ERROR);
        $value = strlen($value) > 100 ? substr($value, 0, 100) . '...' : $value;
        throw new ModelException("In $this->source, $name ($value) $reason");
    }
}
