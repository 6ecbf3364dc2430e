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

    /**
     * As `conv2d()`, for `[batch, channels, length]`. The padding may be a pair, of what goes before and after.
     *
     * @param array{int, int}|string|int $padding
     */
    public static function conv1d(
        NDArray $x,
        NDArray|array|int|float|bool $weight,
        NDArray|array|int|float|bool|null $bias = null,
        int $stride = 1,
        array|string|int $padding = 0,
        int $dilation = 1,
        int $groups = 1,
    ): NDArray {
    }

    /** As `convTranspose2d()`, for `[batch, channels, length]`. */
    public static function convTranspose1d(
        NDArray $x,
        NDArray|array|int|float|bool $weight,
        NDArray|array|int|float|bool|null $bias = null,
        int $stride = 1,
        int $padding = 0,
        int $outputPadding = 0,
        int $groups = 1,
        int $dilation = 1,
    ): NDArray {
    }

    /**
     * Spreads each pixel over a window, which enlarges an image by the stride. The weights are
     * `[channels, outputs / groups, height, width]`, and the padding is cut from the result.
     *
     * @param array{int, int}|int $stride
     * @param array{int, int}|int $padding
     * @param array{int, int}|int $outputPadding
     * @param array{int, int}|int $dilation
     */
    public static function convTranspose2d(
        NDArray $x,
        NDArray|array|int|float|bool $weight,
        NDArray|array|int|float|bool|null $bias = null,
        array|int $stride = 1,
        array|int $padding = 0,
        array|int $outputPadding = 0,
        int $groups = 1,
        array|int $dilation = 1,
    ): NDArray {
    }

    /** Normalizes each group of the channels of `[batch, channels, ...]`. Each channel has a weight and a bias. */
    public static function groupNorm(
        NDArray|array|int|float|bool $x,
        int $groups,
        NDArray|array|int|float|bool|null $weight = null,
        NDArray|array|int|float|bool|null $bias = null,
        float $eps = 1e-5,
    ): NDArray {
    }

    /** Zeroes each value with the probability `$p`, and scales the others up to keep the mean. Use it in training. */
    public static function dropout(NDArray|array|int|float|bool $x, float $p = 0.5, ?int $seed = null): NDArray
    {
    }

    /**
     * Rotary position embedding of `[..., tokens, depth]`.
     *
     * @param int $offset The position of the first token.
     * @param bool $interleaved Whether neighbours turn together, and not one feature from each half.
     * @param int|null $dims How many of the features turn, or null for all.
     */
    public static function rope(
        NDArray $x,
        int $offset = 0,
        float $base = 10000.0,
        bool $interleaved = false,
        ?int $dims = null,
    ): NDArray {
    }

    /**
     * The loss of a classifier, from its logits of `[samples, classes, ...]`.
     *
     * @param NDArray|array|int|float|bool $targets Each sample's class, or floats of the logits' shape.
     * @param NDArray|array|int|float|bool|null $weight How much each class counts.
     * @param int $ignoreIndex Samples of this class do not count.
     * @param string $reduction `"mean"`, `"sum"`, or `"none"` for each sample's loss.
     */
    public static function crossEntropy(
        NDArray|array|int|float|bool $logits,
        NDArray|array|int|float|bool $targets,
        NDArray|array|int|float|bool|null $weight = null,
        int $ignoreIndex = -100,
        string $reduction = "mean",
    ): NDArray {
    }

    /** The loss of answers to yes or no. The targets have the logits' shape, and lie between 0 and 1. */
    public static function binaryCrossEntropyWithLogits(
        NDArray|array|int|float|bool $logits,
        NDArray|array|int|float|bool $targets,
        string $reduction = "mean",
    ): NDArray {
    }

    /** The squared differences of two arrays of one shape. */
    public static function mseLoss(
        NDArray|array|int|float|bool $predictions,
        NDArray|array|int|float|bool $targets,
        string $reduction = "mean",
    ): NDArray {
    }
}
