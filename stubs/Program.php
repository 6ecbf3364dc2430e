<?php

namespace OpenCL;

/** A built program, from `Context::build()` or `buildFile()`. */
final class Program
{
    /** @var list<string> */
    public readonly array $kernelNames;

    /** What the compiler said, such as warnings. */
    public readonly string $log;

    /**
     * One of its kernels.
     *
     * @throws Exception if it has none of that name.
     */
    public function kernel(string $name): Kernel
    {
    }
}
