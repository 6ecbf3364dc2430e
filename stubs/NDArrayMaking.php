<?php

namespace OpenCL;

/**
 * Ways to make an array.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayMaking
{
    /**
     * Makes an array from nested lists, rows with keys, or any iterable. Numeric strings count as numbers, and null as
     * NaN. Without a type, ints give `Int64` and bools give `Bool`, and any float or null makes it `Float64`.
     *
     * @param iterable<mixed> $values
     * @param list<int|string>|null $columns The keys of the rows' cells to take, in this order.
     * @throws Exception
     */
    public static function from(
        \Traversable|array $values,
        ?DType $dtype = null,
        ?Context $context = null,
        ?array $columns = null,
    ): NDArray {
    }

    /**
     * A copy of a buffer of numbers. Without a shape, a vector type such as `float4` gives a second axis.
     *
     * @param list<int>|null $shape
     * @throws Exception
     */
    public static function fromBuffer(Buffer $buffer, ?array $shape = null): NDArray
    {
    }

    /**
     * An array of zeros, which is `Float64` by default.
     *
     * @param list<int> $shape
     */
    public static function zeros(array $shape, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /**
     * An array of ones, which is `Float64` by default.
     *
     * @param list<int> $shape
     */
    public static function ones(array $shape, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /**
     * An array that has this value everywhere.
     *
     * @param list<int> $shape
     */
    public static function full(
        array $shape,
        int|float|bool $value,
        ?DType $dtype = null,
        ?Context $context = null,
    ): NDArray {
    }

    /**
     * An array whose values do not matter to you. It is the same as `zeros()`.
     *
     * @param list<int> $shape
     */
    public static function empty(array $shape, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /** An array of zeros with the shape, the context and by default the type of this one. */
    public function zerosLike(?DType $dtype = null): NDArray
    {
    }

    /** As `zerosLike()`, but with ones. */
    public function onesLike(?DType $dtype = null): NDArray
    {
    }

    /** The same as `zerosLike()`. */
    public function emptyLike(?DType $dtype = null): NDArray
    {
    }

    /** As `zerosLike()`, but with this value. */
    public function fullLike(int|float|bool $fillValue, ?DType $dtype = null): NDArray
    {
    }

    /**
     * The complex numbers with these real and imaginary parts, which are broadcast to one shape.
     *
     * @param NDArray|array<mixed>|int|float|bool $re
     * @param NDArray|array<mixed>|int|float|bool $im
     */
    public static function complex(NDArray|array|int|float|bool $re, NDArray|array|int|float|bool $im): NDArray
    {
    }

    /**
     * The coordinates of a grid, from one list for each axis. Each list is repeated along the axes of the others. With
     * `"ij"` the axes are in the order of the lists, and with `"xy"` the first two change places.
     *
     * @param list<NDArray> $arrays
     * @return list<NDArray>
     */
    public static function meshgrid(array $arrays, string $indexing = "xy"): array
    {
    }

    /** The integers from 0 to `$n - 1`, in a random order. */
    public static function permutation(int $n, ?int $seed = null, ?Context $context = null): NDArray
    {
    }

    /**
     * A matrix with ones on a diagonal and zeros elsewhere. `$k` is 0 for the main diagonal, and positive for those
     * above it.
     */
    public static function eye(
        int $rows,
        ?int $columns = null,
        int $k = 0,
        ?DType $dtype = null,
        ?Context $context = null,
    ): NDArray {
    }

    /** The numbers from `$start` in steps of `$step`, ending before `$stop`. `arange(5)` gives 0 to 4. */
    public static function arange(
        int|float $start,
        int|float|null $stop = null,
        int|float $step = 1,
        ?DType $dtype = null,
        ?Context $context = null,
    ): NDArray {
    }

    /** `$num` evenly spaced values from `$start` to `$stop`. With `endpoint: false`, `$stop` is left out. */
    public static function linspace(
        float $start,
        float $stop,
        int $num = 50,
        bool $endpoint = true,
        ?DType $dtype = null,
        ?Context $context = null,
    ): NDArray {
    }

    /**
     * Random floats that are at least `$min` and less than `$max`. A seed gives the same values on every device.
     *
     * @param list<int> $shape
     */
    public static function uniform(
        array $shape,
        float $min = 0.0,
        float $max = 1.0,
        ?DType $dtype = null,
        ?int $seed = null,
        ?Context $context = null,
    ): NDArray {
    }

    /**
     * Normally distributed random floats.
     *
     * @param list<int> $shape
     */
    public static function normal(
        array $shape,
        float $mean = 0.0,
        float $std = 1.0,
        ?DType $dtype = null,
        ?int $seed = null,
        ?Context $context = null,
    ): NDArray {
    }

    /**
     * Random integers from `$min` to `$max`, both included.
     *
     * @param list<int> $shape
     */
    public static function integers(
        array $shape,
        int $min,
        int $max,
        ?DType $dtype = null,
        ?int $seed = null,
        ?Context $context = null,
    ): NDArray {
    }
}
