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
     * The same values in another shape. One length may be -1, which stands for whatever fits.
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
     * Adds axes of length 1. `$axis` gives their places in the result.
     *
     * @param list<int>|int $axis
     */
    public function expandDims(array|int $axis = 0): NDArray
    {
    }

    /**
     * Removes these axes, which must have length 1. By default it removes all such axes.
     *
     * @param list<int>|int|null $axis
     */
    public function squeeze(array|int|null $axis = null): NDArray
    {
    }

    /**
     * Puts the axes in another order, with no copy. By default they are reversed, so rows become columns.
     *
     * @param list<int>|null $axes
     */
    public function transpose(?array $axes = null): NDArray
    {
    }

    /** Exchanges the last two axes. */
    public function matrixTranspose(): NDArray
    {
    }

    /**
     * Moves some axes to other places. The rest keep their order.
     *
     * @param list<int>|int $source
     * @param list<int>|int $destination
     */
    public function moveaxis(array|int $source, array|int $destination): NDArray
    {
    }

    /**
     * Reverses the values along some axes, or by default along all.
     *
     * @param list<int>|int|null $axis
     */
    public function flip(array|int|null $axis = null): NDArray
    {
    }

    /**
     * Shifts the values along some axes, or by default in C order. What leaves at one end comes in at the other.
     *
     * @param list<int>|int $shift
     * @param list<int>|int|null $axis
     */
    public function roll(array|int $shift, array|int|null $axis = null): NDArray
    {
    }

    /**
     * Repeats the values to fill a shape, with no copy.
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
     * Repeats the whole array. A list gives the number of times along each of the last axes.
     *
     * @param list<int>|int $repetitions
     */
    public function tile(array|int $repetitions): NDArray
    {
    }

    /**
     * Repeats each element, along an axis or by default in C order. A list gives each element its own count.
     *
     * @param NDArray|array<mixed>|int|float|bool $repeats
     */
    public function repeat(NDArray|array|int|float|bool $repeats, ?int $axis = null): NDArray
    {
    }

    /**
     * Joins arrays along one of their axes. With `axis: null` they are flattened first.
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
     * Takes the array apart along an axis. The parts do not have that axis.
     *
     * @return list<NDArray>
     */
    public function unstack(int $axis = 0): array
    {
    }

    /**
     * Cuts the array along an axis. An int gives that many equal parts, and a list gives the positions of the cuts.
     *
     * @param list<int>|int $sections
     * @return list<NDArray>
     */
    public function split(array|int $sections, int $axis = 0): array
    {
    }

    /**
     * Adds margins. `$padWidth` is one width, a pair `[before, after]`, or a pair for each axis. `$mode` is
     * `"constant"`, `"edge"`, `"reflect"`, `"symmetric"` or `"wrap"`.
     *
     * @param list<int>|list<array{int, int}>|int $padWidth
     */
    public function pad(array|int $padWidth, string $mode = "constant", int|float $constantValues = 0): NDArray
    {
    }

    /**
     * Every run of that many neighbours along some axes, with no copy. The elements of each window lie along new last
     * axes, so `$x->slidingWindow(3)->mean(axis: -1)` is a moving average.
     *
     * @param list<int>|int $windowShape
     * @param list<int>|int|null $axis
     */
    public function slidingWindow(array|int $windowShape, array|int|null $axis = null): NDArray
    {
    }

    /** Sets the values above a diagonal of the last two axes to 0. `$k` is as for `eye()`. */
    public function tril(int $k = 0): NDArray
    {
    }

    /** Sets the values below a diagonal of the last two axes to 0. `$k` is as for `eye()`. */
    public function triu(int $k = 0): NDArray
    {
    }
}
