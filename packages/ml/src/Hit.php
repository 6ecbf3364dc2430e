<?php

declare(strict_types=1);

namespace OpenCL\ML;

/** A record that a search found. */
final class Hit
{
    /**
     * @param float $score the cosine or the dot product, where more is nearer; or the Euclidean distance
     * @param array<mixed> $metadata
     */
    public function __construct(
        public readonly int|string $id,
        public readonly float $score,
        public readonly array $metadata,
    ) {
    }
}
