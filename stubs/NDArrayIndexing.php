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
     * The elements at these positions along an axis, or of all in C order.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     */
    public function take(NDArray|array|int|float|bool $indices, ?int $axis = null): NDArray
    {
    }

    /**
     * For each lane along an axis, the elements at its own positions, as `argsort()` gives them.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     */
    public function takeAlongAxis(NDArray|array|int|float|bool $indices, int $axis = -1): NDArray
    {
    }

    /**
     * A copy in which the indexed part holds `$value`. The index may be a mask, or positions of rows, of which the last
     * counts where one comes twice. An array of integers refuses a value that it cannot hold.
     *
     * @param NDArray|array<mixed>|string|int $index
     * @param NDArray|array<mixed>|int|float|bool $value
     */
    public function with(NDArray|array|string|int $index, NDArray|array|int|float|bool $value): NDArray
    {
    }

    /**
     * A copy with `$values` added to the rows at those positions, once for each time that a row is named.
     * An array of integers refuses a fraction.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     * @param NDArray|array<mixed>|int|float|bool $values
     */
    public function addAt(NDArray|array|int|float|bool $indices, NDArray|array|int|float|bool $values): NDArray
    {
    }

    /**
     * For each axis, the indexes of the values that are not 0.
     *
     * @return list<NDArray>
     */
    public function nonzero(): array
    {
    }
}
