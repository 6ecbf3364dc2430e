<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

use OpenCL\NDArray;

/** MPNet's bias of the attention scores, which depends on how far a key lies from its query. */
final class RelativePositions
{
    /** There are this many buckets for each direction. The first half hold one distance each. */
    private const BUCKETS = 16;
    /** The other half grow by a fixed factor, up to this distance. */
    private const FARTHEST = 128;

    /**
     * @param NDArray $table [buckets, heads]
     * @return NDArray [heads, queries, keys]
     */
    public static function bias(NDArray $table, int $tokens): NDArray
    {
        $buckets = array_map(self::bucket(...), range(1 - $tokens, $tokens - 1));
        $byOffset = $table->take($buckets, axis: 0)->transpose();
        $positions = NDArray::arange($tokens);
        $offsets = $positions - $positions->expandDims(1);
        return $byOffset->take($offsets + ($tokens - 1), axis: 1);
    }

    /** @param int $offset the key's position less the query's */
    private static function bucket(int $offset): int
    {
        $first = $offset > 0 ? self::BUCKETS : 0;
        $distance = abs($offset);
        $exact = intdiv(self::BUCKETS, 2);
        if ($distance < $exact) {
            return $first + $distance;
        }
        $steps = log($distance / $exact, 2) / log(self::FARTHEST / $exact, 2) * $exact;
        return $first + min($exact + (int) $steps, self::BUCKETS - 1);
    }
}
