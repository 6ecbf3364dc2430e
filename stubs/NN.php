<?php

namespace OpenCL;

/**
 * The layers of neural networks, as in PyTorch's `torch.nn.functional`. Images are `[batch, channels, height, width]`
 * or `[channels, height, width]`. A size is one int, or a height and a width.
 */
final class NN
{
    /**
     * Multiplies the last axis by a weight of `[outputs, inputs]`, and adds the bias.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param NDArray|array<mixed>|int|float|bool $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
     */
    public static function linear(
        NDArray|array|int|float|bool $x,
        NDArray|array|int|float|bool $weight,
        NDArray|array|int|float|bool|null $bias = null,
    ): NDArray {
    }

    /**
     * `max(x, 0)`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function relu(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * `x * sigmoid(x)`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function silu(NDArray|array|int|float|bool $x): NDArray
    {
    }

    /**
     * `x` times the normal distribution's probability below `x`. `$approximate` is `"none"` or `"tanh"`.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function gelu(NDArray|array|int|float|bool $x, string $approximate = 'none'): NDArray
    {
    }

    /**
     * `exp(x)` over its sum along the axis, without overflow.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function softmax(NDArray|array|int|float|bool $x, int $axis = -1): NDArray
    {
    }

    /**
     * The logarithm of `softmax()`, which stays exact for small probabilities.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function logSoftmax(NDArray|array|int|float|bool $x, int $axis = -1): NDArray
    {
    }

    /**
     * Gives the last axis a mean of 0 and a variance of 1, and then applies the weight and the bias. If those have more
     * axes, it takes as many.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param NDArray|array<mixed>|int|float|bool|null $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
     */
    public static function layerNorm(
        NDArray|array|int|float|bool $x,
        NDArray|array|int|float|bool|null $weight = null,
        NDArray|array|int|float|bool|null $bias = null,
        float $eps = 1e-5,
    ): NDArray {
    }

    /**
     * Divides the last axis by its root mean square, and multiplies by the weight. The default `$eps` is the epsilon
     * of `Float64` for that type, and of `Float32` for all others.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param NDArray|array<mixed>|int|float|bool|null $weight
     */
    public static function rmsNorm(
        NDArray|array|int|float|bool $x,
        NDArray|array|int|float|bool|null $weight = null,
        ?float $eps = null,
    ): NDArray {
    }

    /**
     * Normalizes each channel, the second axis, by a given mean and variance.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param NDArray|array<mixed>|int|float|bool $mean
     * @param NDArray|array<mixed>|int|float|bool $var
     * @param NDArray|array<mixed>|int|float|bool|null $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
     */
    public static function batchNorm(
        NDArray|array|int|float|bool $x,
        NDArray|array|int|float|bool $mean,
        NDArray|array|int|float|bool $var,
        NDArray|array|int|float|bool|null $weight = null,
        NDArray|array|int|float|bool|null $bias = null,
        float $eps = 1e-5,
    ): NDArray {
    }

    /**
     * Scaled dot-product attention over `[..., heads, tokens, depth]`, which never holds all scores. Keys and values
     * may have fewer heads, each shared by neighbouring heads of the queries. The mask broadcasts to `[..., queries,
     * keys]`: a key counts where it is true, or floats are added to the scores. With `$causal` query i sees keys 0 to
     * i. The scale is `1 / sqrt(depth)` unless given. A query that sees no key gives zeros.
     *
     * @param NDArray|array<mixed>|int|float|bool $q
     * @param NDArray|array<mixed>|int|float|bool $k
     * @param NDArray|array<mixed>|int|float|bool $v
     * @param NDArray|array<mixed>|int|float|bool|null $mask
     */
    public static function attention(
        NDArray|array|int|float|bool $q,
        NDArray|array|int|float|bool $k,
        NDArray|array|int|float|bool $v,
        NDArray|array|int|float|bool|null $mask = null,
        bool $causal = false,
        ?float $scale = null,
    ): NDArray {
    }

    /**
     * Resizes the last axes. `$mode` is `"nearest"`; `"linear"` for one axis; `"bilinear"` or `"bicubic"` for two; or
     * `"trilinear"` for three. One `$size` for `"nearest"` is for all axes after the batch and the channels, or both of
     * a matrix. With `$antialias` a smaller picture averages all that it covers, as Pillow does.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param list<int>|int $size
     */
    public static function interpolate(
        NDArray|array|int|float|bool $x,
        array|int $size,
        string $mode = 'nearest',
        bool $antialias = false,
    ): NDArray {
    }

    /**
     * A convolution with weights of `[outputs, channels / groups, height, width]`, which are not flipped. `$padding`
     * may also be `"same"` or `"valid"`.
     *
     * @param NDArray|array<mixed>|int|float|bool $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
     * @param array{int, int}|int $stride
     * @param array{int, int}|string|int $padding
     * @param array{int, int}|int $dilation
     */
    public static function conv2d(
        NDArray $x,
        NDArray|array|int|float|bool $weight,
        NDArray|array|int|float|bool|null $bias = null,
        array|int $stride = 1,
        array|string|int $padding = 0,
        array|int $dilation = 1,
        int $groups = 1,
    ): NDArray {
    }

    /**
     * The largest value of each window. The stride is the size unless it is given.
     *
     * @param array{int, int}|int $size
     * @param array{int, int}|int|null $stride
     * @param array{int, int}|int $padding
     */
    public static function maxPool2d(
        NDArray $x,
        array|int $size,
        array|int|null $stride = null,
        array|int $padding = 0,
    ): NDArray {
    }

    /**
     * The mean of each window, in which padding counts as zeros.
     *
     * @param array{int, int}|int $size
     * @param array{int, int}|int|null $stride
     * @param array{int, int}|int $padding
     */
    public static function avgPool2d(
        NDArray $x,
        array|int $size,
        array|int|null $stride = null,
        array|int $padding = 0,
    ): NDArray {
    }
}
