<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\NDArray;
use ValueError;

/** How near two vectors are. */
enum Metric: string
{
    case Cosine = 'cosine';
    case Dot = 'dot';
    case Euclidean = 'euclidean';

    public static function named(string $name): self
    {
        return self::tryFrom($name)
            ?? throw new ValueError("\$metric must be \"cosine\", \"dot\" or \"euclidean\", \"$name\" given");
    }

    /** Vectors in the form that scores() needs. At a length of 1, the cosine is a plain product. */
    public function prepare(NDArray $vectors): NDArray
    {
        return $this === self::Cosine ? $vectors->normalize() : $vectors;
    }

    /** One score for each row of $vectors. */
    public function scores(NDArray $vectors, NDArray $query): NDArray
    {
        if ($this === self::Euclidean) {
            return $vectors->sub($query)->square()->sum(axis: 1)->sqrt();
        }
        return $vectors->matmul($query);
    }

    public function largerIsNearer(): bool
    {
        return $this !== self::Euclidean;
    }
}
