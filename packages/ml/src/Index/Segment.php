<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

/**
 * What the database says about one file of vectors.
 *
 * @internal
 */
final class Segment
{
    /**
     * @param int $size how many rows have been written
     * @param int $live how many of them still belong to a record
     * @param int $sizeStamp a random number that changes when rows are added
     * @param int $liveStamp a random number that changes when rows are added or given up
     */
    public function __construct(
        public readonly int $number,
        public readonly int $size,
        public readonly int $live,
        public readonly int $sizeStamp,
        public readonly int $liveStamp,
    ) {
    }
}
