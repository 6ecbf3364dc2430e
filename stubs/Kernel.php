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
     * @param list<int|float>|int|float $global The work-items, in one to three dimensions. A float must be whole.
     * @param list<int|float>|int|float|null $local The size of a work-group. Null means the kernel's
     *     `reqd_work_group_size`, or else lets the driver choose.
     * @param list<int|float>|int|float|null $offset The first work-item's global id.
     * @param bool $roundUp Raises `$global` to whole groups. The kernel must then skip the ids past its data.
     * @throws Exception
     */
    public function run(
        array $args,
        array|int|float $global,
        array|int|float|null $local = null,
        array|int|float|null $offset = null,
        bool $roundUp = false,
    ): Event {
    }
}
