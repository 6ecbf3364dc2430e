<?php

namespace OpenCL;

/** Memory from `cl_enqueue_map_buffer()` or `cl_enqueue_map_image()`: bounds-checked, and unusable once unmapped. */
final class MappedMemory
{
    /** In bytes. */
    public readonly int $size;

    /** Bytes from one row of an image to the next. */
    public readonly int $rowPitch;

    /** Bytes from one slice of an image to the next. */
    public readonly int $slicePitch;

    /** Reads bytes; a null size means the rest. */
    public function read(?int $size = null, int $offset = 0): string
    {
    }

    /** Writes bytes. */
    public function write(string $data, int $offset = 0): void
    {
    }
}
