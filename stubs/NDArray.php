<?php

namespace OpenCL;

/**
 * An immutable n-dimensional array on a device. Results follow NumPy 2.
 *
 * @implements \ArrayAccess<int|string|list<int>|NDArray, NDArray>
 * @implements \IteratorAggregate<int, NDArray>
 */
final class NDArray implements \ArrayAccess, \Countable, \IteratorAggregate, \JsonSerializable, \Stringable
{
    use NDArrayMaking;
    use NDArrayExchange;
    use NDArrayShapes;
    use NDArrayIndexing;
    use NDArrayArithmetic;
    use NDArrayStatistics;
    use NDArrayOrder;
    use NDArrayProducts;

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

    /** The context whose device holds it. */
    public function context(): Context
    {
    }

    /**
     * The same values on another context's device.
     *
     * @throws Exception
     */
    public function to(Context $context): NDArray
    {
    }

    /**
     * The value of an array with one element. A complex one is the pair `[re, im]`.
     *
     * @return array{float, float}|int|float|bool
     * @throws Exception
     */
    public function item(): array|int|float|bool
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

    /** The same values, which count as a constant when a gradient is taken. */
    public function stopGradient(): NDArray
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

    /** `$a[2]` and `$a['1:3, ::2']` give views. A list or array of ints picks rows, and one of bools is a mask. */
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
}
