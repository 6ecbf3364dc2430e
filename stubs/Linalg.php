<?php

namespace OpenCL;

/** Linear algebra on the last two axes of an array. Further leading axes are a batch. */
final class Linalg
{
    /**
     * The `x` for which `$x1->matmul(x)` is `$x2`, which is a vector or holds matrices.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     * @throws \ValueError if a matrix is singular.
     */
    public static function solve(NDArray|array|int|float|bool $x1, NDArray|array|int|float|bool $x2): NDArray
    {
    }

    /**
     * The `x` that brings `$a->matmul(x)` nearest to `$b`, and of several the shortest. Singular values below `$rtol`
     * of the largest count as 0; the default is that of `pinv()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $a
     * @param NDArray|array<mixed>|int|float|bool $b
     * @param NDArray|array<mixed>|int|float|bool|null $rtol
     */
    public static function lstsq(
        NDArray|array|int|float|bool $a,
        NDArray|array|int|float|bool $b,
        NDArray|array|int|float|bool|null $rtol = null,
    ): NDArray {
    }

    /**
     * The inverse.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @throws \ValueError if a matrix is singular.
     */
    public static function inv(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * The pseudo-inverse. Singular values below `$rtol` of the largest count as 0.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param NDArray|array<mixed>|int|float|bool|null $rtol
     */
    public static function pinv(
        NDArray|array|int|float|bool $x,
        NDArray|array|int|float|bool|null $rtol = null,
    ): NDArray {
    }

    /**
     * The determinant.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function det(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * The sign of the determinant, and the logarithm of its magnitude.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @return array{NDArray, NDArray}
     */
    public static function slogdet(NDArray|array|int|float|bool $x): array
    {
    }

    /**
     * The lower triangular `L` for which `L Lᴴ` is the matrix, or with `$upper` its conjugate transpose. Only that
     * triangle is read.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @throws \ValueError if a matrix is not positive definite.
     */
    public static function cholesky(NDArray|array|int|float|bool $x, bool $upper = false): NDArray
    {
    }

    /**
     * `Q` with orthonormal columns, and the upper triangular `R`. `$mode` is `"reduced"` or `"complete"`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @return array{NDArray, NDArray}
     */
    public static function qr(NDArray|array|int|float|bool $x, string $mode = "reduced"): array
    {
    }

    /**
     * `U`, the singular values in falling order, and `Vᴴ`. Pass `fullMatrices: false` for a tall matrix.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @return array{NDArray, NDArray, NDArray}
     */
    public static function svd(NDArray|array|int|float|bool $x, bool $fullMatrices = true): array
    {
    }

    /**
     * The singular values, in falling order.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function svdvals(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * The eigenvalues in rising order, and the eigenvectors as columns, of a symmetric or Hermitian matrix. Only its
     * lower triangle is read.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @return array{NDArray, NDArray}
     */
    public static function eigh(NDArray|array|int|float|bool $x): array
    {
    }

    /**
     * The eigenvalues of `eigh()` alone.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function eigvalsh(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * The eigenvalues and the eigenvectors of any square matrix, both complex.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @return array{NDArray, NDArray}
     */
    public static function eig(NDArray|array|int|float|bool $x): array
    {
    }

    /**
     * The eigenvalues of `eig()` alone.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function eigvals(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * The number of singular values above `$rtol` of the largest.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param NDArray|array<mixed>|int|float|bool|null $rtol
     */
    public static function matrixRank(
        NDArray|array|int|float|bool $x,
        NDArray|array|int|float|bool|null $rtol = null,
    ): NDArray {
    }

    /**
     * The matrix multiplied by itself `$n` times. A negative count takes the inverse.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function matrixPower(NDArray|array|int|float|bool $x, int $n): NDArray
    {
    }

    /**
     * The norm of the last two axes: `"fro"`, `"nuc"`, or 1, 2, `INF` or their negatives.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function matrixNorm(
        NDArray|array|int|float|bool $x,
        bool $keepdims = false,
        string|int|float $ord = "fro",
    ): NDArray {
    }

    /**
     * The norm along some axes, or of all values.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|int|null $axis
     */
    public static function vectorNorm(
        NDArray|array|int|float|bool $x,
        array|int|null $axis = null,
        bool $keepdims = false,
        int|float $ord = 2,
    ): NDArray {
    }

    /**
     * A diagonal of the last two axes. `$offset` counts upwards.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function diagonal(NDArray|array|int|float|bool $x, int $offset = 0): NDArray
    {
    }

    /**
     * The sum of a diagonal.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function trace(NDArray|array|int|float|bool $x, int $offset = 0, ?DType $dtype = null): NDArray
    {
    }

    /**
     * The product of each value of one list with each of another.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     */
    public static function outer(NDArray|array|int|float|bool $x1, NDArray|array|int|float|bool $x2): NDArray
    {
    }

    /**
     * The cross products of vectors of three.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     */
    public static function cross(
        NDArray|array|int|float|bool $x1,
        NDArray|array|int|float|bool $x2,
        int $axis = -1,
    ): NDArray {
    }

    /**
     * As the method of `NDArray`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     */
    public static function matmul(NDArray|array|int|float|bool $x1, NDArray|array|int|float|bool $x2): NDArray
    {
    }

    /**
     * As the method of `NDArray`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function matrixTranspose(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * As the method of `NDArray`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     * @param array{list<int>|int, list<int>|int}|int $axes
     */
    public static function tensordot(
        NDArray|array|int|float|bool $x1,
        NDArray|array|int|float|bool $x2,
        array|int $axes = 2,
    ): NDArray {
    }

    /**
     * As the method of `NDArray`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     */
    public static function vecdot(
        NDArray|array|int|float|bool $x1,
        NDArray|array|int|float|bool $x2,
        int $axis = -1,
    ): NDArray {
    }
}
