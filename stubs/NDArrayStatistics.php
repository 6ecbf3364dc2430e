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
     * The mean. That of integers is computed wide, and rounded once to `$dtype` or `Float64`.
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
     * The sum of the rows of each group. `$groups` gives each row a number from 0 up to, and without, `$count`.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function sumBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The mean of the rows of each group, or NaN for a group with none.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function meanBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The least values of each group. One with no rows gets NaN, or an integer type's greatest value.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function minBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The greatest values of each group. One with no rows gets NaN, or an integer type's least value.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function maxBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The median of each group. One with no rows gets NaN.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function medianBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * As `quantile()`, for each group. A list of fractions gives a first axis before that of the groups.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     * @param NDArray|array<mixed>|int|float|bool $q
     */
    public function quantileBy(
        NDArray|array|int|float|bool $groups,
        NDArray|array|int|float|bool $q,
        ?int $count = null,
        bool $skipNan = false,
    ): NDArray {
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

    /**
     * The middle value, or the mean of the two.
     *
     * @param list<int>|int|null $axis
     */
    public function median(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The values below which these fractions lie, interpolated linearly. A list of fractions gives a new first axis.
     *
     * @param NDArray|array<mixed>|int|float|bool $q
     * @param list<int>|int|null $axis
     */
    public function quantile(
        NDArray|array|int|float|bool $q,
        array|int|null $axis = null,
        bool $keepdims = false,
        bool $skipNan = false,
    ): NDArray {
    }

    /**
     * The counts in so many equal bins or between these edges, and the edges. The last bin includes its upper edge.
     *
     * @param NDArray|array<mixed>|int $bins
     * @param array{int|float, int|float}|null $range
     * @return array{NDArray, NDArray}
     */
    public function histogram(NDArray|array|int $bins = 10, ?array $range = null): array
    {
    }

    /**
     * How often each of 0, 1, 2 and so on occurs in a list of integers, or the sum of its weights.
     *
     * @param NDArray|array<mixed>|int|float|bool|null $weights
     */
    public function bincount(int $minlength = 0, NDArray|array|int|float|bool|null $weights = null): NDArray
    {
    }

    /**
     * The covariances of the rows, or without `$rowvar` of the columns. `$other` adds variables.
     *
     * @param NDArray|array<mixed>|int|float|bool|null $other
     */
    public function cov(
        NDArray|array|int|float|bool|null $other = null,
        bool $rowvar = true,
        float $ddof = 1.0,
    ): NDArray {
    }

    /**
     * Pearson's correlations, laid out as in `cov()`.
     *
     * @param NDArray|array<mixed>|int|float|bool|null $other
     */
    public function corrcoef(NDArray|array|int|float|bool|null $other = null, bool $rowvar = true): NDArray
    {
    }

    /** The running sums along an axis, or of all in C order. `$includeInitial` puts a 0 first. */
    public function cumsum(?int $axis = null, ?DType $dtype = null, bool $includeInitial = false): NDArray
    {
    }

    /** The running products. `$includeInitial` puts a 1 first. */
    public function cumprod(?int $axis = null, ?DType $dtype = null, bool $includeInitial = false): NDArray
    {
    }

    /**
     * The differences of neighbours, taken `$n` times, after any values have been added at the ends.
     *
     * @param NDArray|array<mixed>|int|float|bool|null $prepend
     * @param NDArray|array<mixed>|int|float|bool|null $append
     */
    public function diff(
        int $axis = -1,
        int $n = 1,
        NDArray|array|int|float|bool|null $prepend = null,
        NDArray|array|int|float|bool|null $append = null,
    ): NDArray {
    }

    /**
     * Folds the values in their order by an associative OpenCL C expression of `a` and `b`, starting from `$initial` if
     * that is given.
     *
     * @throws BuildException if the expression does not compile.
     */
    public function reduceWith(string $expression, int|float|bool|null $initial = null, ?int $axis = null): NDArray
    {
    }

    /**
     * Every running result of `reduceWith()`.
     *
     * @throws BuildException if the expression does not compile.
     */
    public function scanWith(string $expression, int|float|bool|null $initial = null, ?int $axis = null): NDArray
    {
    }
}
