<?php

namespace OpenCL;

/**
 * Discrete Fourier transforms of any length. `$norm` says which direction divides by the length: `"backward"`,
 * `"forward"`, or `"ortho"` for both by its square root.
 */
final class FFT
{
    /**
     * The transform along an axis. If `$n` is given, the axis is first cut or padded with zeros to that length.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function fft(
        NDArray|array|int|float|bool $x,
        ?int $n = null,
        int $axis = -1,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * The inverse of `fft()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function ifft(
        NDArray|array|int|float|bool $x,
        ?int $n = null,
        int $axis = -1,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * The transform of real values, without the negative frequencies.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function rfft(
        NDArray|array|int|float|bool $x,
        ?int $n = null,
        int $axis = -1,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * The inverse of `rfft()`. If the original had an odd length, pass that as `$n`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function irfft(
        NDArray|array|int|float|bool $x,
        ?int $n = null,
        int $axis = -1,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * The transform of a signal with Hermitian symmetry, given its first half. The result is real.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function hfft(
        NDArray|array|int|float|bool $x,
        ?int $n = null,
        int $axis = -1,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * The inverse of `hfft()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function ihfft(
        NDArray|array|int|float|bool $x,
        ?int $n = null,
        int $axis = -1,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * `fft()` along some axes, or by default along all. `$s` gives the `$n` of each.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|null $s
     * @param list<int>|null $axes
     */
    public static function fftn(
        NDArray|array|int|float|bool $x,
        ?array $s = null,
        ?array $axes = null,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * The inverse of `fftn()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|null $s
     * @param list<int>|null $axes
     */
    public static function ifftn(
        NDArray|array|int|float|bool $x,
        ?array $s = null,
        ?array $axes = null,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * `rfft()` along the last of the axes, and `fft()` along the others.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|null $s
     * @param list<int>|null $axes
     */
    public static function rfftn(
        NDArray|array|int|float|bool $x,
        ?array $s = null,
        ?array $axes = null,
        string $norm = "backward",
    ): NDArray {
    }

    /**
     * The inverse of `rfftn()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|null $s
     * @param list<int>|null $axes
     */
    public static function irfftn(
        NDArray|array|int|float|bool $x,
        ?array $s = null,
        ?array $axes = null,
        string $norm = "backward",
    ): NDArray {
    }

    /** The frequency of each result of `fft()`, for `$n` samples that are `$d` apart. */
    public static function fftfreq(int $n, float $d = 1.0, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /** The frequency of each result of `rfft()`. */
    public static function rfftfreq(int $n, float $d = 1.0, ?DType $dtype = null, ?Context $context = null): NDArray
    {
    }

    /**
     * Moves frequency 0 to the middle.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|int|null $axes
     */
    public static function fftshift(NDArray|array|int|float|bool $x, array|int|null $axes = null): NDArray
    {
    }

    /**
     * The inverse of `fftshift()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|int|null $axes
     */
    public static function ifftshift(NDArray|array|int|float|bool $x, array|int|null $axes = null): NDArray
    {
    }
}
