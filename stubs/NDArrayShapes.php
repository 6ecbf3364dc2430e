<?php

namespace OpenCL;

/**
 * The same values in another arrangement.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayShapes
{
    /** The values as another type. */
    public function astype(DType $dtype): NDArray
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

    /** All values as one list, in C order. */
    public function flatten(): NDArray
    {
    }

    /**
     * With new axes of length 1 at these places of the result.
     *
     * @param list<int>|int $axis
     */
    public function expandDims(array|int $axis = 0): NDArray
    {
    }

    /**
     * Without these axes of length 1, or without all such.
     *
     * @param list<int>|int|null $axis
     */
    public function squeeze(array|int|null $axis = null): NDArray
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

    /** With the last two axes exchanged. */
    public function matrixTranspose(): NDArray
    {
    }

    /**
     * With some axes at other places, and the rest in their order.
     *
     * @param list<int>|int $source
     * @param list<int>|int $destination
     */
    public function moveaxis(array|int $source, array|int $destination): NDArray
    {
    }

    /**
     * Reversed along some axes, or along all.
     *
     * @param list<int>|int|null $axis
     */
    public function flip(array|int|null $axis = null): NDArray
    {
    }

    /**
     * Shifted along some axes, or in C order. What leaves at one end comes in at the other.
     *
     * @param list<int>|int $shift
     * @param list<int>|int|null $axis
     */
    public function roll(array|int $shift, array|int|null $axis = null): NDArray
    {
    }

    /**
     * Repeated to fill a shape, with no copy.
     *
     * @param list<int> $shape
     */
    public function broadcastTo(array $shape): NDArray
    {
    }

    /**
     * The arrays, each broadcast to their common shape.
     *
     * @param list<NDArray> $arrays
     * @return list<NDArray>
     */
    public static function broadcastArrays(array $arrays): array
    {
    }

    /**
     * The shape that these broadcast to.
     *
     * @param list<list<int>> $shapes
     * @return list<int>
     */
    public static function broadcastShapes(array $shapes): array
    {
    }

    /**
     * The whole array, so many times along each of the last axes.
     *
     * @param list<int>|int $repetitions
     */
    public function tile(array|int $repetitions): NDArray
    {
    }

    /**
     * Each element so many times, along an axis or in C order. A list gives each its own count.
     *
     * @param NDArray|array<mixed>|int|float|bool $repeats
     */
    public function repeat(NDArray|array|int|float|bool $repeats, ?int $axis = null): NDArray
    {
    }

    /**
     * Joins arrays along one of their axes. With null they are flattened first.
     *
     * @param list<NDArray> $arrays
     */
    public static function concat(array $arrays, ?int $axis = 0): NDArray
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

    /**
     * The slices along an axis, without it.
     *
     * @return list<NDArray>
     */
    public function unstack(int $axis = 0): array
    {
    }

    /**
     * So many equal parts, or the parts between these positions.
     *
     * @param list<int>|int $sections
     * @return list<NDArray>
     */
    public function split(array|int $sections, int $axis = 0): array
    {
    }

    /**
     * With margins: one width, a pair `[before, after]`, or a pair for each axis. `$mode` is `"constant"`, `"edge"`,
     * `"reflect"`, `"symmetric"` or `"wrap"`.
     *
     * @param list<int>|list<array{int, int}>|int $padWidth
     */
    public function pad(array|int $padWidth, string $mode = "constant", int|float $constantValues = 0): NDArray
    {
    }

    /**
     * A view of every window of that size along some axes. Their elements lie along new last axes.
     *
     * @param list<int>|int $windowShape
     * @param list<int>|int|null $axis
     */
    public function slidingWindow(array|int $windowShape, array|int|null $axis = null): NDArray
    {
    }

    /** With zeros above diagonal `$k` of the last two axes. */
    public function tril(int $k = 0): NDArray
    {
    }

    /** With zeros below diagonal `$k` of the last two axes. */
    public function triu(int $k = 0): NDArray
    {
    }
}
