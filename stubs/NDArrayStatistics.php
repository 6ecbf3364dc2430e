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
     * The sum along some axes, or by default of all values. `$keepdims` keeps those axes with a length of 1, and
     * `$skipNan` leaves NaN out. The other statistics take these arguments in the same way.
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
     * The product of the values.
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
     * The mean. Integers do not overflow on the way, and give `Float64` unless you name a `$dtype`.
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
     * The variance, which is the sum of the squared deviations divided by their count minus `$ddof`. Pass `ddof: 1` for
     * the variance of a sample.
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
     * The standard deviation, which is the square root of `var()`.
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
     * The smallest value. Any NaN makes the result NaN, unless you pass `$skipNan`.
     *
     * @param list<int>|int|null $axis
     */
    public function min(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The largest value. Any NaN makes the result NaN, unless you pass `$skipNan`.
     *
     * @param list<int>|int|null $axis
     */
    public function max(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The first position of the smallest value.
     *
     * @param list<int>|int|null $axis
     */
    public function argmin(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The first position of the largest value.
     *
     * @param list<int>|int|null $axis
     */
    public function argmax(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The sum of the rows of each group. `$groups` gives each row the number of its group, from 0 to `$count - 1`. By
     * default the highest of those numbers is the last group.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function sumBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The mean of the rows of each group. A group with no rows gets NaN.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function meanBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The smallest values of each group. A group with no rows gets NaN, or for integers the largest value of the type.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function minBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The largest values of each group. A group with no rows gets NaN, or for integers the smallest value of the type.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function maxBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * The median of each group. A group with no rows gets NaN.
     *
     * @param NDArray|array<mixed>|int|float|bool $groups
     */
    public function medianBy(NDArray|array|int|float|bool $groups, ?int $count = null, bool $skipNan = false): NDArray
    {
    }

    /**
     * As `quantile()`, for each group. With a list of fractions, the result has a row for each fraction.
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
     * The middle value, or the mean of the two middle values.
     *
     * @param list<int>|int|null $axis
     */
    public function median(array|int|null $axis = null, bool $keepdims = false, bool $skipNan = false): NDArray
    {
    }

    /**
     * The value below which the fraction `$q` of the values lies, so 0.5 gives the median. It is interpolated linearly
     * between neighbours. With a list of fractions, the result has a row for each fraction.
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
     * Counts the values in bins, and gives `[counts, edges]`. `$bins` is the number of equal bins, or a list of their
     * edges. The last bin includes its upper edge.
     *
     * @param NDArray|array<mixed>|int $bins
     * @param array{int|float, int|float}|null $range
     * @return array{NDArray, NDArray}
     */
    public function histogram(NDArray|array|int $bins = 10, ?array $range = null): array
    {
    }

    /**
     * Counts how often each of 0, 1, 2 and so on occurs in a list of integers. With `$weights`, it adds up their
     * weights instead.
     *
     * @param NDArray|array<mixed>|int|float|bool|null $weights
     */
    public function bincount(int $minlength = 0, NDArray|array|int|float|bool|null $weights = null): NDArray
    {
    }

    /**
     * The matrix of covariances. Each row is a variable, or each column with `rowvar: false`. `$other` adds more
     * variables.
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

    /** The running sums along an axis, or by default of all values in C order. `$includeInitial` puts a 0 first. */
    public function cumsum(?int $axis = null, ?DType $dtype = null, bool $includeInitial = false): NDArray
    {
    }

    /** The running products. `$includeInitial` puts a 1 first. */
    public function cumprod(?int $axis = null, ?DType $dtype = null, bool $includeInitial = false): NDArray
    {
    }

    /**
     * Each value minus the one before it, taken `$n` times over. `$prepend` and `$append` are joined to the ends first.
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
     * Combines the values in their order by an OpenCL C expression of `a` and `b`, which must be associative. It starts
     * from `$initial` if that is given. It needs a device.
     *
     * @throws BuildException if the expression does not compile.
     */
    public function reduceWith(string $expression, int|float|bool|null $initial = null, ?int $axis = null): NDArray
    {
    }

    /**
     * As `reduceWith()`, but gives the result so far at each position.
     *
     * @throws BuildException if the expression does not compile.
     */
    public function scanWith(string $expression, int|float|bool|null $initial = null, ?int $axis = null): NDArray
    {
    }
}
