<?php

namespace OpenCL;

/** A kernel, from `Program::kernel()`. */
final class Kernel
{
    /** Its name in the source. */
    public readonly string $name;

    /**
     * Each parameter's declared type, by name.
     *
     * @var array<string>
     */
    public readonly array $parameters;

    /**
     * Launches the kernel, without waiting for it.
     *
     * @param array<mixed> $args Every argument, as a list or keyed by parameter name.
     * @param list<int>|int $global The work-items, in one to three dimensions.
     * @param list<int>|int|null $local The size of a work-group; null lets the driver choose.
     * @param list<int>|int|null $offset The first work-item's global id.
     * @throws Exception
     */
    public function run(
        array $args,
        array|int $global,
        array|int|null $local = null,
        array|int|null $offset = null,
    ): Event {
    }
}
