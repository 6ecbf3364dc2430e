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
     * Reads a `.npy` file. Stream wrappers and `open_basedir` apply. With `$map` the file is mapped into memory, so
     * that all workers share one copy. A device with its own memory still gets a copy.
     *
     * @throws Exception if the file cannot be read, or is cut or holds no plain numbers.
     */
    public static function load(string $path, ?Context $context = null, bool $map = false): NDArray
    {
    }

    /**
     * Reads the arrays of a `.npz` or safetensors file, and tells the format from the contents. `$map` is as for
     * `load()`, but a `.npz` file is always copied. With `$names`, only those arrays are read, in that order.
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
     * Writes a `.npy` file. If that fails, an existing file stays whole.
     *
     * @throws Exception
     */
    public function save(string $path): void
    {
    }

    /**
     * Writes a `.npz` or a `.safetensors` file, whichever the path ends in. If that fails, an existing file stays
     * whole.
     *
     * @param array<int|string, NDArray> $arrays
     * @throws Exception
     */
    public static function saveAll(string $path, array $arrays): void
    {
    }

    /**
     * Makes an array from binary values, in C order and in this machine's byte order. A C pointer must lead to as many
     * values as the shape holds.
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
     * Writes the values in C order to a C array, or to where a C pointer leads. You must make sure that a pointer has
     * the room. Floats are converted to `float` or `double` as needed.
     *
     * @throws Exception
     */
    public function copyTo(\FFI\CData $target): void
    {
    }

    /**
     * The pixels of a picture as `UInt8`, with the shape height × width × channels. `$channels` is 1 for grey, 3 for
     * RGB or 4 for RGBA. By default it is 3, or 4 if any pixel is transparent.
     *
     * @throws Exception
     */
    public static function fromImage(\GdImage $image, ?Context $context = null, ?int $channels = null): NDArray
    {
    }

    /**
     * Makes a picture from `UInt8` values. The shape is height × width, or height × width × channels with 1 to 4
     * channels.
     *
     * @throws Exception
     */
    public function toImage(): \GdImage
    {
    }

    /**
     * The values as nested lists. NaN and the infinities become null, and a `UInt64` past `PHP_INT_MAX` becomes a
     * string.
     */
    public function jsonSerialize(): mixed
    {
    }

    /**
     * Gives `serialize()` a format version, the type, the shape and the exact values.
     *
     * @return array<string, mixed>
     * @throws \ValueError while a gradient is taken through this array.
     */
    public function __serialize(): array
    {
    }

    /**
     * Restores a serialized array, on the default context.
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
