<?php

namespace OpenCL;

/** The argument for a kernel's `local` pointer, as a number of elements of that pointer's type. */
final class LocalMemory
{
    /** The number of elements. */
    public readonly int $length;

    /** @param int|float $length A float must be whole. */
    public function __construct(int|float $length)
    {
    }
}
