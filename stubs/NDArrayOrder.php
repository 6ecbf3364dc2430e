<?php

namespace OpenCL;

/**
 * Sorting, searching and sets.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayOrder
{
    /** Sorts along an axis. Equal values keep their order, whatever `$stable` is. NaN counts as the largest. */
    public function sort(int $axis = -1, bool $descending = false, bool $stable = true): NDArray
    {
    }

    /** The positions of the values in the order that `sort()` gives them. */
    public function argsort(int $axis = -1, bool $descending = false, bool $stable = true): NDArray
    {
    }

    /**
     * The `$k` largest values, largest first, and their positions. With `largest: false` it gives the smallest. NaN
     * counts as the largest, unless `$skipNan` puts it after every number.
     *
     * @return array{NDArray, NDArray}
     */
    public function topk(int $k, int $axis = -1, bool $largest = true, bool $skipNan = false): array
    {
    }

    /**
     * The position at which each value of `$x2` would be inserted into this sorted list. `$side` puts it on the
     * `"left"` or the `"right"` of equal values. If this list is not sorted, pass its `argsort()` as `$sorter`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x2
     * @param NDArray|array<mixed>|int|float|bool|null $sorter
     */
    public function searchsorted(
        NDArray|array|int|float|bool $x2,
        string $side = "left",
        NDArray|array|int|float|bool|null $sorter = null,
    ): NDArray {
    }

    /**
     * True where the value is among those of `$x2`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x2
     */
    public function isin(NDArray|array|int|float|bool $x2, bool $invert = false): NDArray
    {
    }

    /** The distinct values, in rising order. Each NaN is distinct, unless `$equalNan` makes them all one value. */
    public function uniqueValues(bool $equalNan = false): NDArray
    {
    }

    /**
     * The distinct values, and how often each occurs.
     *
     * @return array{NDArray, NDArray}
     */
    public function uniqueCounts(bool $equalNan = false): array
    {
    }

    /**
     * The distinct values, and for each element its position among them.
     *
     * @return array{NDArray, NDArray}
     */
    public function uniqueInverse(bool $equalNan = false): array
    {
    }

    /**
     * The distinct values, their first positions, each element's position among them, and their counts.
     *
     * @return array{NDArray, NDArray, NDArray, NDArray}
     */
    public function uniqueAll(bool $equalNan = false): array
    {
    }
}
