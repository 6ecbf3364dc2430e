<?php

namespace OpenCL;

/**
 * Reductions, statistics and groups.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayStatistics
{
    /**
     * The sum along some axes, or of all. `$skipNan` leaves NaN out.
     *
     * @param list<int>|int|null $axis
     */
    public function sum(
        array|int|null $axis = null,
        bool $keepdims = false,
        ?DType $dtype = null,
        bool $skipNan = false,
    ): NDArray {
    }

    /**
     * The product.
     *
     * @param list<int>|int|null $axis
     */
    public function prod(
        array|int|null $axis = null,
        bool $keepdims = false,
        ?DType $dtype = null,
        bool $skipNan = false,
    ): NDArray {
    }

    /**
     * The mean. That of integers is computed wide, and rounded once to `$dtype` or `Float32`.
     *
     * @param list<int>|int|null $axis
     */
    public function mean(
        array|int|null $axis = null,
        bool $keepdims = false,
        ?DType $dtype = null,
        bool $skipNan = false,
    ): NDArray {
    }

    /**
     * The variance: the squared deviations over their count less `$ddof`.
     *
     * @param list<int>|int|null $axis
     */
    public function var(
        array|int|null $axis = null,
        bool $keepdims = false,
        ?DType $dtype = null,
        bool $skipNan = false,
        float $ddof = 0.0,
    ): NDArray {
    }

    /**
     * The standard deviation, which is the root of `var()`.
     *
     * @param list<int>|int|null $axis
     */
    public function std(
        array|int|null $axis = null,
        bool $keepdims = false,
        ?DType $dtype = null,
        bool $skipNan = false,
        float $ddof = 0.0,
    ): NDArray {
    }

    /**
     * The least value, or NaN.
     *
     * @param list<int>|int|null $axis
     */
    public function min(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The greatest value, or NaN.
     *
     * @param list<int>|int|null $axis
     */
    public function max(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The first position of the least value.
     *
     * @param list<int>|int|null $axis
     */
    public function argmin(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The first position of the greatest value.
     *
     * @param list<int>|int|null $axis
     */
    public function argmax(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * Whether any value is not 0.
     *
     * @param list<int>|int|null $axis
     */
    public function any(array|int|null $axis = null, bool $keepdims = false): NDArray
    {
    }

    /**
     * Whether no value is 0.
     *
     * @param list<int>|int|null $axis
     */
    public function all(array|int|null $axis = null, bool $keepdims = false): NDArray
    {
    }

    /**
     * How many values are not 0.
     *
     * @param list<int>|int|null $axis
     */
    public function countNonzero(array|int|null $axis = null, bool $keepdims = false): NDArray
    {
    }
}
