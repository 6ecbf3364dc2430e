<?php

namespace OpenCL;

/** A device with its queue. The `cl_*` functions take it as a context or as a queue. */
final class Context
{
    /** Its device, or null on a machine that has none. Reading this opens the driver. */
    public readonly ?Device $device;

    /** Whether its events have a duration. */
    public readonly bool $profiling;

    /**
     * A new context, on the default context's device unless another is given.
     *
     * @throws Exception
     */
    public function __construct(?Device $device = null, bool $profiling = false)
    {
    }

    /**
     * The context that outlives the request, with its built programs. It is on the best device, or on the one that
     * the INI setting `opencl.device` or else the variable `OPENCL_DEVICE` names. `opencl.profiling` gives its events a
     * duration.
     *
     * With no driver it is a context of the host, in which arrays work.
     *
     * @throws Exception if a device is named, and there is no such device.
     */
    public static function default(): Context
    {
    }

    /**
     * Its `cl_command_queue`.
     *
     * @return resource
     */
    public function queue()
    {
    }

    /**
     * Waits for all its work.
     *
     * @throws Exception if a command failed.
     */
    public function finish(): void
    {
    }

    /**
     * Builds OpenCL C source, or finds it already built.
     *
     * @param list<string> $options Compiler arguments, one an item: `['-I', $dir]`.
     * @param array<string, string|int|float|bool> $defines Macros, by name: `['N' => 4, 'TWICE(x)' => '(2 * (x))']`.
     * @param array<string, Type|string> $types The structs that kernels take by value: `['Point' => $point]`.
     * @throws BuildException if the source does not build.
     * @throws Exception
     */
    public function build(string $source, array $options = [], array $defines = [], array $types = []): Program
    {
    }

    /**
     * As `build()`, for a file.
     *
     * @param list<string> $options
     * @param array<string, string|int|float|bool> $defines
     * @param array<string, Type|string> $types
     * @throws BuildException if the source does not build.
     * @throws Exception
     */
    public function buildFile(string $path, array $options = [], array $defines = [], array $types = []): Program
    {
    }

    /**
     * A new buffer. With no type it holds `float`, and refuses an int that a `float` would round.
     *
     * @param array<mixed>|string|int $data Values, their bytes, or a count of zeros.
     * @throws Exception
     */
    public function buffer(array|string|int $data, Type|string|null $type = null): Buffer
    {
    }

    /**
     * A new 2D image, from a `GdImage`, from bytes, or of zeros. The last two need a width and a height.
     *
     * @throws Exception
     */
    public function image(
        \GdImage|string|null $data = null,
        ?int $width = null,
        ?int $height = null,
        int $channelOrder = \CL_RGBA,
        int $channelType = \CL_UNORM_INT8,
    ): Image {
    }

    /**
     * Runs `$work`, waits, and gives a row for each kernel that it ran in this context, slowest first.
     * `backend` is "host" or "device".
     *
     * @param callable(): mixed $work
     * @return list<array{
     *     name: string, backend: string, launches: int, seconds: float, compile_seconds: float, source: string
     * }>
     * @throws Exception
     */
    public function profile(callable $work): array
    {
    }

    /**
     * The array kept under this key, or else what `$make` returns, which is then kept as long as the context lives.
     * A PHP array of arrays is kept and dropped as one. Each `open_basedir` has keys of its own.
     * `opencl.persistent_memory` caps the total, and the least recently used goes first.
     *
     * @template T of NDArray|array<NDArray>
     * @param callable(): T $make
     * @return T
     * @throws Exception
     */
    public function remember(string $key, callable $make): NDArray|array
    {
    }

    /** Drops a remembered array, and tells whether there was one. */
    public function forget(string $key): bool
    {
    }
}
