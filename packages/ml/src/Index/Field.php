<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Generator;

/**
 * A value of metadata as the table `fields` holds it, for filters to look up.
 *
 * @internal
 */
final class Field
{
    /** A longer string is held as its start and a hash, so that whole texts are not stored twice. */
    public const LONGEST_STRING = 128;

    /** What stands for the value in SQL. */
    public readonly string $placeholder;
    public readonly int|string|bool|null $parameter;

    public function __construct(int|float|string|bool|null $value)
    {
        // PDO binds no floats. So a float goes as text with all its digits, and the sum makes it a number again.
        $this->placeholder = is_float($value) ? '(? + 0.0)' : '?';
        $this->parameter = match (true) {
            is_float($value) => sprintf('%.17e', $value),
            is_string($value) && strlen($value) > self::LONGEST_STRING
                => substr($value, 0, self::LONGEST_STRING) . hash('sha256', $value),
            default => $value,
        };
    }

    /**
     * The plain values of a record, and the plain members of its lists.
     *
     * @param array<mixed> $metadata
     * @return Generator<string, self> by key, which repeats for a list
     */
    public static function allOf(array $metadata): Generator
    {
        foreach ($metadata as $key => $value) {
            foreach (is_array($value) && array_is_list($value) ? $value : [$value] as $member) {
                if (!is_array($member)) {
                    yield (string) $key => new self($member);
                }
            }
        }
    }
}
