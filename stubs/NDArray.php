<?php

namespace OpenCL;

/**
 * An array of numbers with any number of axes. It never changes, so its methods give new arrays. It is computed on the
 * host or on a device, and its results follow NumPy 2. Where a method speaks of C order, it means row by row.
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
     * The values as nested lists. An array without axes gives its one value. While a gradient is taken, they count as
     * constants.
     *
     * @return list<mixed>|int|float|bool
     * @throws Exception if the lists would not fit `memory_limit`.
     */
    public function toArray(): array|int|float|bool
    {
    }

    /**
     * The values as a binary string, in C order.
     *
     * @throws Exception
     * @throws \ValueError while a gradient is taken through this array.
     */
    public function toBytes(): string
    {
    }

    /**
     * A copy in a `Buffer`, which a kernel may write to.
     *
     * @throws Exception
     * @throws \ValueError while a gradient is taken through this array.
     */
    public function toBuffer(): Buffer
    {
    }

    /** The context that this array belongs to. */
    public function context(): Context
    {
    }

    /**
     * The same values on that context's device.
     *
     * @throws Exception
     */
    public function to(Context $context): NDArray
    {
    }

    /**
     * The value of an array with one element. A complex value is the pair `[re, im]`. While a gradient is taken, it
     * counts as a constant.
     *
     * @return array{float, float}|int|float|bool
     * @throws Exception
     */
    public function item(): array|int|float|bool
    {
    }

    /**
     * Starts computing this array now, and returns it.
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

    /** Lets `foreach` walk the rows along the first axis. */
    public function getIterator(): NDArrayIterator
    {
    }

    /**
     * `$a[2]` gives a row and `$a['1:3, ::2']` a slice, with no copy. A list or an array of ints picks those rows, and
     * one of bools picks the elements where it is true.
     */
    public function offsetGet(mixed $offset): NDArray
    {
    }

    /** Whether the index is valid. */
    public function offsetExists(mixed $offset): bool
    {
    }

    /** Always throws, since an array never changes. Use `with()`. */
    public function offsetSet(mixed $offset, mixed $value): void
    {
    }

    /** Always throws, since an array never changes. */
    public function offsetUnset(mixed $offset): void
    {
    }

    /** The values as NumPy prints them. Of more than 1,000, only the ends of each axis are shown. */
    public function __toString(): string
    {
    }
}
