<?php

namespace OpenCL;

/**
 * The same values in another arrangement.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayShapes
{
    /**
     * The same values in another shape. One length may be -1.
     *
     * @param list<int> $shape
     */
    public function reshape(array $shape): NDArray
    {
    }

    /**
     * A view with the axes in another order; by default, reversed.
     *
     * @param list<int>|null $axes
     */
    public function transpose(?array $axes = null): NDArray
    {
    }

    /**
     * The elements at these positions along an axis, or of all in C order.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     */
    public function take(NDArray|array|int|float|bool $indices, ?int $axis = null): NDArray
    {
    }

    /**
     * A copy in which the indexed part holds `$value`.
     *
     * @param NDArray|array<mixed>|int|float|bool $value
     */
    public function with(string|int $index, NDArray|array|int|float|bool $value): NDArray
    {
    }

    /**
     * Joins arrays along one of their axes.
     *
     * @param list<NDArray> $arrays
     */
    public static function concat(array $arrays, int $axis = 0): NDArray
    {
    }

    /**
     * Joins arrays along a new axis.
     *
     * @param list<NDArray> $arrays
     */
    public static function stack(array $arrays, int $axis = 0): NDArray
    {
    }

    /** The values as another type. */
    public function astype(DType $dtype): NDArray
    {
    }

    /** Sorts stably. NaN counts as the largest. */
    public function sort(int $axis = -1, bool $descending = false): NDArray
    {
    }

    /** The positions that sort stably. */
    public function argsort(int $axis = -1, bool $descending = false): NDArray
    {
    }

    /**
     * The `$k` largest values, largest first, and their positions.
     *
     * @return array{NDArray, NDArray}
     */
    public function topk(int $k, int $axis = -1): array
    {
    }
}
