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
     * The product of vectors, matrices or batches of matrices, as `$dtype` if that is given. `Float16` and `BFloat16`
     * are added up as `Float32`. With `$fast`, tensor cores may round `Float32` operands to 10 bits.
     * Integers of 8 or 16 bits give `Int32` where no sum can leave its range, and else `Int64`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function matmul(NDArray|array|int|float|bool $other, ?DType $dtype = null, bool $fast = false): NDArray
    {
    }

    /**
     * The sums of products over the last `$axes` of this array and the first of `$x2`, or over two lists of axes.
     *
     * @param NDArray|array<mixed>|int|float|bool $x2
     * @param array{list<int>|int, list<int>|int}|int $axes
     */
    public function tensordot(NDArray|array|int|float|bool $x2, array|int $axes = 2): NDArray
    {
    }

    /**
     * The dot products along an axis, with this array conjugated.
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

    /** Scaled to a length of 1 along an axis. Zeros stay zeros. */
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
     * The convolution with a filter of one or two axes, over as many of this array's last axes. `$mode` is `"full"`,
     * `"same"` or `"valid"`, as in NumPy and SciPy.
     *
     * @param NDArray|array<mixed>|int|float|bool $filter
     */
    public function convolve(NDArray|array|int|float|bool $filter, string $mode = "full"): NDArray
    {
    }
}
