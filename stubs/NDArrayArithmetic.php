<?php

namespace OpenCL;

/**
 * Element-wise operations.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayArithmetic
{
    /** `-$a`. */
    public function neg(): NDArray
    {
    }

    /** The absolute value. */
    public function abs(): NDArray
    {
    }

    /** -1 for a negative value, 0 for zero and 1 for a positive value. */
    public function sign(): NDArray
    {
    }

    /** `$a * $a`. */
    public function square(): NDArray
    {
    }

    /** `~$a`. */
    public function bitwiseNot(): NDArray
    {
    }

    /** True where the value is 0. */
    public function logicalNot(): NDArray
    {
    }

    /** True for NaN. */
    public function isnan(): NDArray
    {
    }

    /** True for either infinity. */
    public function isinf(): NDArray
    {
    }

    /** True where the value is neither NaN nor an infinity. */
    public function isfinite(): NDArray
    {
    }

    /** Rounds down. */
    public function floor(): NDArray
    {
    }

    /** Rounds up. */
    public function ceil(): NDArray
    {
    }

    /** Rounds towards 0. */
    public function trunc(): NDArray
    {
    }

    /** True where the sign is negative, which includes -0.0. */
    public function signbit(): NDArray
    {
    }

    /** `1 / $a`. */
    public function reciprocal(): NDArray
    {
    }

    /** `1 / (1 + exp(-$a))`. */
    public function sigmoid(): NDArray
    {
    }

    /** The square root. */
    public function sqrt(): NDArray
    {
    }

    /** The cube root. */
    public function cbrt(): NDArray
    {
    }

    /** e to this power. */
    public function exp(): NDArray
    {
    }

    /** 2 to this power. */
    public function exp2(): NDArray
    {
    }

    /** `exp($a) - 1`, which stays accurate near 0. */
    public function expm1(): NDArray
    {
    }

    /** The natural logarithm. */
    public function log(): NDArray
    {
    }

    /** The logarithm to base 2. */
    public function log2(): NDArray
    {
    }

    /** The logarithm to base 10. */
    public function log10(): NDArray
    {
    }

    /** `log(1 + $a)`, which stays accurate near 0. */
    public function log1p(): NDArray
    {
    }

    /** The sine, of radians. */
    public function sin(): NDArray
    {
    }

    /** The cosine, of radians. */
    public function cos(): NDArray
    {
    }

    /** The tangent, of radians. */
    public function tan(): NDArray
    {
    }

    /** The inverse sine. */
    public function asin(): NDArray
    {
    }

    /** The inverse cosine. */
    public function acos(): NDArray
    {
    }

    /** The inverse tangent. */
    public function atan(): NDArray
    {
    }

    /** The hyperbolic sine. */
    public function sinh(): NDArray
    {
    }

    /** The hyperbolic cosine. */
    public function cosh(): NDArray
    {
    }

    /** The hyperbolic tangent. */
    public function tanh(): NDArray
    {
    }

    /** The inverse hyperbolic sine. */
    public function asinh(): NDArray
    {
    }

    /** The inverse hyperbolic cosine. */
    public function acosh(): NDArray
    {
    }

    /** The inverse hyperbolic tangent. */
    public function atanh(): NDArray
    {
    }

    /** The error function. */
    public function erf(): NDArray
    {
    }

    /**
     * `$a + $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function add(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a - $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function sub(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a * $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function mul(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a / $other`, always a float.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function div(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * Divides and rounds down. An integer divided by 0 gives 0.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function floorDiv(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a % $other`. The result has the sign of the divisor, unlike that of PHP's own operator.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function mod(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a ** $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function pow(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * The smaller of each pair. If either is NaN, so is the result.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function minimum(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * The larger of each pair. If either is NaN, so is the result.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function maximum(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * The angle in radians of the point whose x is `$other` and whose y is this array.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function atan2(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * The length of the vector (`$a`, `$other`).
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function hypot(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * These magnitudes with the signs of `$other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function copysign(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `log(exp($a) + exp($other))`, with no overflow.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function logaddexp(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * The next float in the direction of `$other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function nextafter(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where equal.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function eq(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where not equal.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function ne(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where less.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function lt(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where less or equal.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function le(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where greater.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function gt(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where greater or equal.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function ge(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where neither is 0.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function logicalAnd(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where either is not 0.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function logicalOr(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * True where exactly one is 0.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function logicalXor(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a & $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function bitwiseAnd(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a | $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function bitwiseOr(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a ^ $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function bitwiseXor(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a << $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function bitwiseLeftShift(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$a >> $other`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function bitwiseRightShift(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * `$then` where this array is true, and `$otherwise` elsewhere.
     *
     * @param NDArray|array<mixed>|int|float|bool $then
     * @param NDArray|array<mixed>|int|float|bool $otherwise
     */
    public function where(NDArray|array|int|float|bool $then, NDArray|array|int|float|bool $otherwise): NDArray
    {
    }

    /**
     * Raises the values below `$min` to it, and lowers those above `$max`.
     *
     * @param NDArray|array<mixed>|int|float|bool|null $min
     * @param NDArray|array<mixed>|int|float|bool|null $max
     */
    public function clip(
        NDArray|array|int|float|bool|null $min = null,
        NDArray|array|int|float|bool|null $max = null,
    ): NDArray {
    }

    /**
     * True where a value differs from `$other` by at most `$atol + $rtol * abs($other)`.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function isclose(
        NDArray|array|int|float|bool $other,
        float $rtol = 1e-5,
        float $atol = 1e-8,
        bool $equalNan = false,
    ): NDArray {
    }

    /**
     * Computes an OpenCL C expression of the named operands for each element. It needs a device.
     *
     * @param array<string, NDArray|int|float|bool> $operands
     * @throws BuildException if the expression does not compile.
     */
    public static function map(string $expression, array $operands, ?DType $dtype = null): NDArray
    {
    }

    /** The same values. */
    public function positive(): NDArray
    {
    }

    /**
     * Rounds to that many decimals. A half goes to the even neighbour, unlike with PHP's `round()`. A negative count
     * rounds to tens, hundreds and so on.
     */
    public function round(int $decimals = 0): NDArray
    {
    }

    /**
     * Replaces NaN and the infinities with numbers. By default the infinities become the largest and the smallest
     * finite value of the type.
     */
    public function nanToNum(float $nan = 0.0, ?float $posinf = null, ?float $neginf = null): NDArray
    {
    }

    /** The real parts. */
    public function real(): NDArray
    {
    }

    /** The imaginary parts. */
    public function imag(): NDArray
    {
    }

    /** The complex conjugates. */
    public function conj(): NDArray
    {
    }
}
