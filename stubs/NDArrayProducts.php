<?php

namespace OpenCL;

/**
 * Products, distances and convolution.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayProducts
{
    /**
     * The product of vectors, matrices or batches of matrices. `$dtype` names the type of the result. `Float16` and
     * `BFloat16` are added up as `Float32`. Integers of 16 bits give `Int64`, and so do those of 8 bits unless their
     * sums must fit `Int32`. `$fast` lets an NVIDIA GPU round `Float32` operands to about three digits.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function matmul(NDArray|array|int|float|bool $other, ?DType $dtype = null, bool $fast = false): NDArray
    {
    }

    /**
     * Multiplies two arrays and adds up over some axes. An int `$axes` pairs that many last axes of this array with the
     * first axes of `$x2`. Two lists name the axes of each.
     *
     * @param NDArray|array<mixed>|int|float|bool $x2
     * @param array{list<int>|int, list<int>|int}|int $axes
     */
    public function tensordot(NDArray|array|int|float|bool $x2, array|int $axes = 2): NDArray
    {
    }

    /**
     * The dot products along an axis. Complex values of this array are conjugated first.
     *
     * @param NDArray|array<mixed>|int|float|bool $x2
     */
    public function vecdot(NDArray|array|int|float|bool $x2, int $axis = -1): NDArray
    {
    }

    /**
     * Sums of products in Einstein's notation, such as `'ij,jk->ik'`, as a chain of matrix products.
     *
     * @param list<NDArray> $arrays
     */
    public static function einsum(string $subscripts, array $arrays): NDArray
    {
    }

    /** Scales each vector along an axis to a length of 1. A vector of zeros stays as it is. */
    public function normalize(int $axis = -1): NDArray
    {
    }

    /**
     * The `"euclidean"`, `"cosine"` or `"manhattan"` distance from each row to each row of `$other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function cdist(NDArray|array|int|float|bool $other, string $metric = "euclidean"): NDArray
    {
    }

    /**
     * The convolution with a filter of one or two axes, which slides along the last one or two axes of this array.
     * `$mode` is `"full"`, `"same"` or `"valid"`, as in NumPy and SciPy.
     *
     * @param NDArray|array<mixed>|int|float|bool $filter
     */
    public function convolve(NDArray|array|int|float|bool $filter, string $mode = "full"): NDArray
    {
    }
}
