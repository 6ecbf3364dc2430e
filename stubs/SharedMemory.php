<?php

namespace OpenCL;

/** Memory from `cl_svm_alloc()`: bounds-checked, and unusable once freed. Coarse-grained memory is mapped first. */
final class SharedMemory
{
    /** In bytes. */
    public readonly int $size;

    /** The pointer that kernels see, for structures that hold pointers. */
    public readonly int $address;

    /** Reads bytes; a null size means the rest. */
    public function read(?int $size = null, int $offset = 0): string
    {
    }

    /** Writes bytes. */
    public function write(string $data, int $offset = 0): void
    {
    }
}
