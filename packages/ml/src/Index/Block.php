<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

/**
 * Segments whose vectors a worker holds as one array. If there are several, all are full.
 *
 * @internal
 */
final class Block
{
    /** How many rows the array has. */
    public readonly int $size;

    /**
     * @param string $name what the cache keeps the array under
     * @param non-empty-list<Segment> $segments oldest first
     */
    public function __construct(public readonly string $name, public readonly array $segments)
    {
        $this->size = count($segments) * $segments[0]->size;
    }
}
