<?php

namespace OpenCL;

/**
 * An immutable n-dimensional array on a device. Results follow NumPy 2.
 *
 * @implements \ArrayAccess<int|string|list<int>|NDArray, NDArray>
 * @implements \IteratorAggregate<int, NDArray>
 */
final class NDArray implements \ArrayAccess, \Countable, \IteratorAggregate, \Stringable
{
    /**
     * The length of each axis.
     *
     * @var list<int>
     */
    public readonly array $shape;

    /** The type of the elements. */
    public readonly DType $dtype;

    /** The number of elements. */
    public readonly int $size;

    /** The number of axes. */
    public readonly int $ndim;

    /**
     * From nested lists. Without a type, floats give `Float32`, ints `Int64` and bools `Bool`.
     *
     * @param array<mixed> $values
     * @throws Exception
     */
    public static function from(array $values, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /**
     * From values in C order, in this machine's byte order.
     *
     * @param list<int> $shape
     * @throws Exception
     */
    public static function fromBytes(string $bytes, DType $dtype, array $shape, ?Context $context = null): NDArray
    {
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
     * Streams a `.npy` file to the device. Stream wrappers and `open_basedir` apply.
     *
     * @throws Exception if the file cannot be read, or is cut or holds no plain numbers.
     */
    public static function load(string $path, ?Context $context = null): NDArray
    {
    }

    /**
     * All 0; `Float32` by default.
     *
     * @param list<int> $shape
     */
    public static function zeros(array $shape, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /**
     * All 1; `Float32` by default.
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

    /**
     * The values as nested lists, or the one value of an array without axes.
     *
     * @return list<mixed>|int|float|bool
     * @throws Exception if the lists would not fit `memory_limit`.
     */
    public function toArray(): array|int|float|bool
    {
    }

    /**
     * The values in C order.
     *
     * @throws Exception
     */
    public function toBytes(): string
    {
    }

    /**
     * A copy that a kernel may write to.
     *
     * @throws Exception
     */
    public function toBuffer(): Buffer
    {
    }

    /**
     * The value of an array with one element.
     *
     * @throws Exception
     */
    public function item(): int|float|bool
    {
    }

    /**
     * Writes a `.npy` file. A failure leaves an old file whole.
     *
     * @throws Exception
     */
    public function save(string $path): void
    {
    }

    /**
     * Starts any pending work now, and returns this array.
     *
     * @throws Exception
     */
    public function eval(): NDArray
    {
    }

    /** The length of the first axis. */
    public function count(): int
    {
    }

    /** The rows along the first axis. */
    public function getIterator(): NDArrayIterator
    {
    }

    /** `$a[2]` and `$a['1:3, ::2']` give views; a list or array of ints picks rows. */
    public function offsetGet(mixed $offset): NDArray
    {
    }

    /** Whether the index is valid. */
    public function offsetExists(mixed $offset): bool
    {
    }

    /** Always throws; use `with()`. */
    public function offsetSet(mixed $offset, mixed $value): void
    {
    }

    /** Always throws; use `with()`. */
    public function offsetUnset(mixed $offset): void
    {
    }

    /** The values as NumPy prints them; of more than 1,000, the ends of each axis. */
    public function __toString(): string
    {
    }

    /**
     * The same values in another shape. One length may be -1.
     *
     * @param list<int> $shape
     */
    public function reshape(array $shape): NDArray
    {
    }

    /**
     * A view with the axes in another order; by default, reversed.
     *
     * @param list<int>|null $axes
     */
    public function transpose(?array $axes = null): NDArray
    {
    }

    /**
     * The elements at these positions along an axis, or of all in C order.
     *
     * @param NDArray|array<mixed>|int|float|bool $indices
     */
    public function take(NDArray|array|int|float|bool $indices, ?int $axis = null): NDArray
    {
    }

    /**
     * A copy in which the indexed part holds `$value`.
     *
     * @param NDArray|array<mixed>|int|float|bool $value
     */
    public function with(string|int $index, NDArray|array|int|float|bool $value): NDArray
    {
    }

    /**
     * Joins arrays along one of their axes.
     *
     * @param list<NDArray> $arrays
     */
    public static function concat(array $arrays, int $axis = 0): NDArray
    {
    }

    /**
     * Joins arrays along a new axis.
     *
     * @param list<NDArray> $arrays
     */
    public static function stack(array $arrays, int $axis = 0): NDArray
    {
    }

    /** The values as another type. */
    public function astype(DType $dtype): NDArray
    {
    }

    /** Sorts stably. NaN counts as the largest. */
    public function sort(int $axis = -1, bool $descending = false): NDArray
    {
    }

    /** The positions that sort stably. */
    public function argsort(int $axis = -1, bool $descending = false): NDArray
    {
    }

    /**
     * The `$k` largest values, largest first, and their positions.
     *
     * @return array{NDArray, NDArray}
     */
    public function topk(int $k, int $axis = -1): array
    {
    }

    /** `-$a`. */
    public function neg(): NDArray
    {
    }

    /** The absolute value. */
    public function abs(): NDArray
    {
    }

    /** -1, 0 or 1. */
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

    /** True for neither NaN nor infinity. */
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

    /** Rounds to the nearest whole number, and halves to the even one. */
    public function round(): NDArray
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

    /** `exp()` minus 1, accurate near 0. */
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

    /** `log()` of 1 more, accurate near 0. */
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
     * `$a % $other`, with the divisor's sign as in NumPy.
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
     * The smaller of each pair, or NaN.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function minimum(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * The larger of each pair, or NaN.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function maximum(NDArray|array|int|float|bool $other): NDArray
    {
    }

    /**
     * The angle of the point (`$other`, `$a`).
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

    /** The sum along an axis, or of all. */
    public function sum(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The product. */
    public function prod(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The mean. */
    public function mean(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The population variance. */
    public function var(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The population standard deviation. */
    public function std(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The least value, or NaN. */
    public function min(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The greatest value, or NaN. */
    public function max(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The first position of the least value. */
    public function argmin(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** The first position of the greatest value. */
    public function argmax(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** Whether any value is not 0. */
    public function any(?int $axis = null, bool $keepdims = false): NDArray
    {
    }

    /** Whether no value is 0. */
    public function all(?int $axis = null, bool $keepdims = false): NDArray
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
     * Keeps the values within bounds.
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
     * An OpenCL C expression of the named operands, fused like any other step.
     *
     * @param array<string, NDArray|int|float|bool> $operands
     * @throws BuildException if the expression does not compile.
     */
    public static function map(string $expression, array $operands, ?DType $dtype = null): NDArray
    {
    }

    /** The running sums along an axis, or of all in C order. */
    public function cumsum(?int $axis = null): NDArray
    {
    }

    /** How often each of 0, 1, 2 and so on occurs in a list of integers. */
    public function bincount(int $minlength = 0): NDArray
    {
    }

    /**
     * The product of vectors, matrices or batches of matrices, as `$dtype` if that is given. `Float16` and `BFloat16`
     * are added up as `Float32`. With `$fast`, tensor cores may round `Float32` operands to 10 bits.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function matmul(NDArray|array|int|float|bool $other, ?DType $dtype = null, bool $fast = false): NDArray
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
