<?php

namespace OpenCL;

/** A launch, from `Kernel::run()`. */
final class Event
{
    /**
     * Waits for its end.
     *
     * @throws Exception if it failed.
     */
    public function wait(): void
    {
    }

    /**
     * Whether it has ended, without waiting.
     *
     * @throws Exception if it failed.
     */
    public function isComplete(): bool
    {
    }

    /**
     * Waits, and gives its time on the device in seconds.
     *
     * @throws Exception unless its context is profiling.
     */
    public function duration(): float
    {
    }

    /** @return array{status: string} */
    public function __debugInfo(): array
    {
    }
}
