<?php

namespace OpenCL;

/** Linear algebra. The last two axes of an array are the matrix, and any axes before them make a batch of matrices. */
final class Linalg
{
    /**
     * Solves linear equations: gives the `x` for which `$x1->matmul(x)` equals `$x2`. `$x2` is a vector, a matrix or a
     * batch of matrices.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     * @throws \ValueError if a matrix is singular.
     */
    public static function solve(NDArray|array|int|float|bool $x1, NDArray|array|int|float|bool $x2): NDArray
    {
    }

    /**
     * The least-squares fit: gives the `x` that brings `$a->matmul(x)` nearest to `$b`. If several do, it gives the
     * shortest. `$rtol` is as for `pinv()`.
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
     * The pseudo-inverse. A singular value counts as 0 if it is less than `$rtol` times the largest.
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
     * The lower triangular `L` for which `L` times its conjugate transpose is the matrix. With `$upper` it gives that
     * transpose. Only the same triangle of the matrix is read.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @throws \ValueError if a matrix is not positive definite.
     */
    public static function cholesky(NDArray|array|int|float|bool $x, bool $upper = false): NDArray
    {
    }

    /**
     * Factors the matrix into `[Q, R]`, where `Q` has orthonormal columns and `R` is upper triangular. `$mode` is
     * `"reduced"` or `"complete"`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @return array{NDArray, NDArray}
     */
    public static function qr(NDArray|array|int|float|bool $x, string $mode = "reduced"): array
    {
    }

    /**
     * The singular value decomposition `[U, S, Vᴴ]`, with the singular values `S` in falling order. Pass
     * `fullMatrices: false` for a tall matrix, or `U` is a square as large as its height.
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
     * The eigenvalues and the eigenvectors of a symmetric or Hermitian matrix. The values are in rising order, and the
     * vectors are columns. Only the lower triangle is read.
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
     * The eigenvalues and the eigenvectors of any square matrix. Both are complex arrays.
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
     * The number of singular values that are greater than `$rtol` times the largest.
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
     * The matrix to the power `$n`. A negative power is that of the inverse.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function matrixPower(NDArray|array|int|float|bool $x, int $n): NDArray
    {
    }

    /**
     * The norm of the matrix. `$ord` is `"fro"`, `"nuc"`, 1, 2, `INF`, or the negative of one of those numbers.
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
     * The norm along some axes, or by default of all values. The default `$ord` of 2 gives the length of a vector.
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
     * A diagonal of the matrix. `$offset` is 0 for the main diagonal, and positive for those above it.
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
     * The cross products of vectors with three elements.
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
     * The same as `$x1->matmul($x2)`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x1
     * @param NDArray|array<mixed>|int|float|bool $x2
     */
    public static function matmul(NDArray|array|int|float|bool $x1, NDArray|array|int|float|bool $x2): NDArray
    {
    }

    /**
     * The same as `$x->matrixTranspose()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function matrixTranspose(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * The same as `$x1->tensordot($x2, $axes)`.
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
     * The same as `$x1->vecdot($x2, $axis)`.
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
