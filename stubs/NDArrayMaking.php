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
     * From nested lists, rows with keys, or any iterable, which is streamed. Without a type, a float or a null
     * gives `Float64`, ints give `Int64` and bools `Bool`. Numeric strings count as numbers, and null as NaN.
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
     * A copy of a buffer of numbers. Without a shape, a vector's lanes become an axis.
     *
     * @param list<int>|null $shape
     * @throws Exception
     */
    public static function fromBuffer(Buffer $buffer, ?array $shape = null): NDArray
    {
    }

    /**
     * All 0; `Float64` by default.
     *
     * @param list<int> $shape
     */
    public static function zeros(array $shape, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /**
     * All 1; `Float64` by default.
     *
     * @param list<int> $shape
     */
    public static function ones(array $shape, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /**
     * All one value.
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
     * An array whose values do not matter. They are 0, which costs nothing.
     *
     * @param list<int> $shape
     */
    public static function empty(array $shape, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /** All 0, in this shape and on this device. */
    public function zerosLike(?DType $dtype = null): NDArray
    {
    }

    /** All 1, likewise. */
    public function onesLike(?DType $dtype = null): NDArray
    {
    }

    /** As `empty()`, likewise. */
    public function emptyLike(?DType $dtype = null): NDArray
    {
    }

    /** All one value, likewise. */
    public function fullLike(int|float|bool $fillValue, ?DType $dtype = null): NDArray
    {
    }

    /**
     * The complex numbers with these parts, which broadcast.
     *
     * @param NDArray|array<mixed>|int|float|bool $re
     * @param NDArray|array<mixed>|int|float|bool $im
     */
    public static function complex(NDArray|array|int|float|bool $re, NDArray|array|int|float|bool $im): NDArray
    {
    }

    /**
     * Each list repeated along the axes of the others. With `"xy"` the first two axes change places, and with `"ij"`
     * not.
     *
     * @param list<NDArray> $arrays
     * @return list<NDArray>
     */
    public static function meshgrid(array $arrays, string $indexing = "xy"): array
    {
    }

    /** 0 up to, and without, `$n`, in a random order. */
    public static function permutation(int $n, ?int $seed = null, ?Context $context = null): NDArray
    {
    }

    /** Ones on diagonal `$k`, which counts upwards, and zeros elsewhere. */
    public static function eye(
        int $rows,
        ?int $columns = null,
        int $k = 0,
        ?DType $dtype = null,
        ?Context $context = null,
    ): NDArray {
    }

    /** From `$start` up to, and without, `$stop`. One number alone is the stop. */
    public static function arange(
        int|float $start,
        int|float|null $stop = null,
        int|float $step = 1,
        ?DType $dtype = null,
        ?Context $context = null,
    ): NDArray {
    }

    /** `$num` evenly spaced values. */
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
     * Random floats from `$min` up to, and without, `$max`. A seed gives the same on every device.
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
