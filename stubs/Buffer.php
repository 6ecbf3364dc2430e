<?php

namespace OpenCL;

/** Elements of one type in device memory, from `Context::buffer()`. */
final class Buffer implements \Countable
{
    /** The type of an element. */
    public readonly Type $type;

    /** The number of elements. */
    public readonly int $length;

    /** The number of elements. */
    public function count(): int
    {
    }

    /**
     * Waits for earlier work, and reads the values. A vector is a list, and a struct an array keyed by field.
     * `$offset` and `$length` count elements; without a length, all that follow are read.
     *
     * @return list<mixed>
     * @throws Exception
     */
    public function toArray(int $offset = 0, ?int $length = null): array
    {
    }

    /**
     * Waits for earlier work, and reads the bytes. `$offset` and `$length` count elements.
     *
     * @throws Exception
     */
    public function toBytes(int $offset = 0, ?int $length = null): string
    {
    }

    /** Some of its elements, as a buffer that shares their memory. */
    public function slice(int $offset, ?int $length = null): Buffer
    {
    }

    /** The same bytes as elements of another type. */
    public function view(Type|string $type): Buffer
    {
    }

    /**
     * Overwrites elements, starting with the one at `$offset`.
     *
     * @param array<mixed>|string $data Values, or their bytes.
     * @throws Exception
     */
    public function write(array|string $data, int $offset = 0): void
    {
    }

    /**
     * Sets every element to one value.
     *
     * @throws Exception
     */
    public function fill(mixed $value): void
    {
    }
}
