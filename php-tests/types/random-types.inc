<?php

// Random types and values, from mt_rand().

require_once __DIR__ . '/../common.inc';

use OpenCL\Type;

/** A type with what it was made from: an element and a length, fields, or for a built-in type neither. */
final class RandomType
{
    private static int $structs = 0;

    /** @param array<string, RandomType> $fields */
    private function __construct(
        public readonly Type $type,
        private ?RandomType $element = null,
        private int $length = 0,
        private array $fields = [],
    ) {
    }

    /** @param list<string> $scalars */
    public static function struct(array $scalars, int $depth): self
    {
        $fields = [];
        for ($left = mt_rand(1, 4); $left > 0; $left--) {
            $fields["f$left"] = self::any($scalars, $depth - 1);
        }
        $types = array_map(fn (self $field): Type => $field->type, $fields);
        return new self(Type::struct('S' . self::$structs++, $types, packed: mt_rand(0, 3) === 0), fields: $fields);
    }

    private static function any(array $scalars, int $depth): self
    {
        $choice = $depth > 0 ? mt_rand(0, 3) : 3;
        if ($choice === 0) {
            return self::struct($scalars, $depth);
        }
        if ($choice === 1) {
            [$element, $length] = [self::any($scalars, $depth - 1), mt_rand(1, 3)];
            return new self(Type::array($element->type, $length), $element, $length);
        }
        $lanes = ['', '', '', '2', '3', '3', '4', '8', '16'][mt_rand(0, 8)];
        return new self(Type::of($scalars[mt_rand(0, count($scalars) - 1)] . $lanes));
    }

    /** @return iterable<string, array{int, int}> each member at any depth by its path in C, with offset and size */
    public function members(string $path = '', int $offset = 0): iterable
    {
        yield $path => [$offset, $this->type->size];
        foreach ($this->fields as $name => $field) {
            yield from $field->members("$path.$name", $offset + $this->type->offsetOf($name));
        }
        if ($this->element) {
            $last = $this->length - 1;
            yield from $this->element->members("{$path}[$last]", $offset + $last * $this->element->type->size);
        }
    }

    /** A value that every one of its scalars holds exactly. */
    public function value(): mixed
    {
        if ($this->fields) {
            return array_map(fn (self $field): mixed => $field->value(), $this->fields);
        }
        if ($this->element) {
            return array_map(fn (): mixed => $this->element->value(), range(1, $this->length));
        }
        preg_match('/^(\D+)(\d*)$/', $this->type->name, $name);
        $lane = fn (): int|float => mt_rand(1, 127) + (in_array($name[1], ['half', 'float', 'double']) ? 0.5 : 0);
        return $name[2] === '' ? $lane() : array_map($lane, range(1, (int) $name[2]));
    }
}
