<?php

namespace OpenCL;

/**
 * Picking and placing values by position.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayIndexing
{
    /**
     * The elements at these positions along an axis. With no axis, positions count through all elements in C order.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     */
    public function take(NDArray|array|int|float|bool $indices, ?int $axis = null): NDArray
    {
    }

    /**
     * Like `take()`, but each row has its own positions, such as those that `argsort()` gives.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     */
    public function takeAlongAxis(NDArray|array|int|float|bool $indices, int $axis = -1): NDArray
    {
    }

    /**
     * A copy in which the indexed part holds `$value`. The index may be an int, a slice, a mask or the positions of
     * rows. If a position comes twice, its last value counts. An array of integers refuses a value that it cannot hold.
     *
     * @param NDArray|array<mixed>|string|int $index
     * @param NDArray|array<mixed>|int|float|bool $value
     */
    public function with(NDArray|array|string|int $index, NDArray|array|int|float|bool $value): NDArray
    {
    }

    /**
     * A copy with `$values` added to the rows at those positions. A row that is named twice gets both values. An array
     * of integers refuses a fraction.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     * @param NDArray|array<mixed>|int|float|bool $values
     */
    public function addAt(NDArray|array|int|float|bool $indices, NDArray|array|int|float|bool $values): NDArray
    {
    }

    /**
     * The positions of the values that are not 0, as one array for each axis.
     *
     * @return list<NDArray>
     */
    public function nonzero(): array
    {
    }
}
