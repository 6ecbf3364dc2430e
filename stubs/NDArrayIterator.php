<?php

namespace OpenCL;

/**
 * What `foreach` walks an `NDArray` with.
 *
 * @implements \Iterator<int, NDArray>
 */
final class NDArrayIterator implements \Iterator
{
    /** The present row. */
    public function current(): NDArray
    {
    }

    /** The row's number. */
    public function key(): int
    {
    }

    /** Goes to the next row. */
    public function next(): void
    {
    }

    /** Goes to the first row. */
    public function rewind(): void
    {
    }

    /** Whether a row is left. */
    public function valid(): bool
    {
    }
}
