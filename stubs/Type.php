<?php

namespace OpenCL;

/** An OpenCL C type, with the layout that a device gives it. It survives `serialize()`. */
final class Type
{
    /** As OpenCL C writes it. */
    public readonly string $name;

    /** In bytes, as `sizeof` gives it. */
    public readonly int $size;

    /** In bytes. */
    public readonly int $alignment;

    /** A scalar or vector type, such as `float3`. `int8` is eight ints. */
    public static function of(string $name): Type
    {
    }

    /** An array of a fixed length. */
    public static function array(Type|string $element, int $length): Type
    {
    }

    /**
     * A struct. A packed one has no padding, and alignment 1.
     *
     * @param array<string, Type|string> $fields In order: `['position' => 'float3', 'id' => 'uint']`.
     */
    public static function struct(string $name, array $fields, bool $packed = false): Type
    {
    }

    /** Where a struct's field starts, in bytes. */
    public function offsetOf(string $field): int
    {
    }

    /** The OpenCL C source that declares the type. */
    public function declaration(): string
    {
    }

    /** @return array{version: int, type: mixed} */
    public function __serialize(): array
    {
    }

    /**
     * @param array<mixed> $data
     * @throws Exception
     */
    public function __unserialize(array $data): void
    {
    }
}
