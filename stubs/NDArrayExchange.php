<?php

namespace OpenCL;

/**
 * Files, other extensions' objects, and PHP's own conversions.
 *
 * @internal Only the stubs have this trait.
 */
trait NDArrayExchange
{
    /**
     * Streams a `.npy` file to the device. Stream wrappers and `open_basedir` apply.
     * With `$map`, a device that shares the host's memory reads the file's own pages, so all workers hold one copy.
     *
     * @throws Exception if the file cannot be read, or is cut or holds no plain numbers.
     */
    public static function load(string $path, ?Context $context = null, bool $map = false): NDArray
    {
    }

    /**
     * Streams the arrays of a `.npz` or safetensors file to the device. The contents tell which it is.
     * `$map` is as for `load()`. A `.npz` file is always copied. With `$names`, only those arrays are read, in that
     * order, whatever else the file holds.
     *
     * @param list<int|string>|null $names
     * @return array<int|string, NDArray>
     * @throws Exception if the file cannot be read, or is cut or damaged.
     */
    public static function loadAll(
        string $path,
        ?Context $context = null,
        bool $map = false,
        ?array $names = null,
    ): array {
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
     * Writes a `.npz` or a `.safetensors` file, as the path ends. A failure leaves an old file whole.
     *
     * @param array<int|string, NDArray> $arrays
     * @throws Exception
     */
    public static function saveAll(string $path, array $arrays): void
    {
    }

    /**
     * From values in C order, in this machine's byte order. A C pointer must lead to as many values as the shape holds.
     *
     * @param list<int> $shape
     * @throws Exception
     */
    public static function fromBytes(
        \FFI\CData|string $bytes,
        DType $dtype,
        array $shape,
        ?Context $context = null,
    ): NDArray {
    }

    /**
     * Writes the values in C order to a C array, or where a C pointer leads, which must have the room.
     * Floats are converted for a `float` or a `double`.
     *
     * @throws Exception
     */
    public function copyTo(\FFI\CData $target): void
    {
    }

    /**
     * `UInt8` pixels as height × width × channels. `$channels` is 1 for grey, 3 for RGB or 4 for RGBA. By default it is
     * 3, or 4 if any pixel is transparent.
     *
     * @throws Exception
     */
    public static function fromImage(\GdImage $image, ?Context $context = null, ?int $channels = null): NDArray
    {
    }

    /**
     * A picture of `UInt8` values, height × width, or that × 1 to 4 channels.
     *
     * @throws Exception
     */
    public function toImage(): \GdImage
    {
    }

    /** Nested lists, with null for NaN and the infinities, and a string for a `UInt64` past `PHP_INT_MAX`. */
    public function jsonSerialize(): mixed
    {
    }

    /**
     * A format version, the type, the shape and the exact bits.
     *
     * @return array<string, mixed>
     */
    public function __serialize(): array
    {
    }

    /**
     * Puts the array on the default context.
     *
     * @param array<string, mixed> $data
     * @throws Exception if the data is damaged, or is of a later format.
     */
    public function __unserialize(array $data): void
    {
    }

    /**
     * Reads what `var_export()` wrote.
     *
     * @param array<string, mixed> $properties
     */
    public static function __set_state(array $properties): NDArray
    {
    }

    /**
     * Whether the shapes and all values are equal. NaN equals nothing.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function equals(NDArray|array|int|float|bool $other): bool
    {
    }

    /**
     * Whether `isclose()` holds everywhere.
     *
     * @param NDArray|array<mixed>|int|float|bool $other
     */
    public function allclose(NDArray|array|int|float|bool $other, float $rtol = 1e-5, float $atol = 1e-8): bool
    {
    }
}
