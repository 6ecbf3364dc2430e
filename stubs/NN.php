<?php

namespace OpenCL;

/**
 * The layers of neural networks, as in PyTorch's `torch.nn.functional`. Images have the shape
 * `[batch, channels, height, width]` or `[channels, height, width]`. A size, stride or padding is one int, or a pair
 * for the height and the width.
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
     * Turns scores into probabilities that add up to 1 along an axis. It is `exp(x)` divided by its sum, with no
     * overflow.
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
     * Gives the last axis a mean of 0 and a variance of 1, multiplies by the weight and adds the bias. If the weight or
     * the bias has several axes, that many last axes are normalized together.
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
     * Divides the last axis by its root mean square, and multiplies by the weight. By default `$eps` is the epsilon of
     * `Float32`, or that of `Float64` for an array of that type.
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
     * Normalizes each channel by a given mean and variance. The channels are the second axis.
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
     * Scaled dot-product attention. The queries, keys and values have the shape `[..., heads, tokens, depth]`. The keys
     * and values may have fewer heads, and then neighbouring heads of the queries share one. The mask is broadcast to
     * `[..., queries, keys]`. A mask of bools is true where a query may see a key, and a mask of floats is added to the
     * scores. With `$causal`, query i sees keys 0 to i. A query that sees no key gives zeros. The scale is
     * `1 / sqrt(depth)` by default.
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
     * Resizes the last axes. `$mode` is `"nearest"`, `"linear"` for one axis, `"bilinear"` or `"bicubic"` for two, or
     * `"trilinear"` for three. With `"nearest"`, an int `$size` applies to all axes after the batch and the channels,
     * or to both axes of a matrix. With `$antialias`, each pixel of a smaller picture averages all that it covers, as
     * in Pillow.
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
     * Slides filters over an image. The weight has the shape `[outputs, channels / groups, height, width]`, and is not
     * flipped as it is by `NDArray::convolve()`. `$padding` may also be `"same"` or `"valid"`.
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
     * The largest value of each window. By default the stride is the size, so the windows do not overlap.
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
     * As `conv2d()`, for the shape `[batch, channels, length]`. The padding may be a pair `[before, after]`.
     *
     * @param NDArray|array<mixed>|int|float|bool $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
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

    /**
     * As `convTranspose2d()`, for `[batch, channels, length]`.
     *
     * @param NDArray|array<mixed>|int|float|bool $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
     */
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
     * @param NDArray|array<mixed>|int|float|bool $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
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

    /**
     * Divides the channels of `[batch, channels, ...]` into groups, and gives each group a mean of 0 and a variance of
     * 1. The weight and the bias have a value for each channel.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     * @param NDArray|array<mixed>|int|float|bool|null $weight
     * @param NDArray|array<mixed>|int|float|bool|null $bias
     */
    public static function groupNorm(
        NDArray|array|int|float|bool $x,
        int $groups,
        NDArray|array|int|float|bool|null $weight = null,
        NDArray|array|int|float|bool|null $bias = null,
        float $eps = 1e-5,
    ): NDArray {
    }

    /**
     * Sets each value to 0 with the probability `$p`, and scales the others up to keep the mean. It always does so, so
     * call it only while you train.
     *
     * @param NDArray|array<mixed>|int|float|bool $x
     */
    public static function dropout(NDArray|array|int|float|bool $x, float $p = 0.5, ?int $seed = null): NDArray
    {
    }

    /**
     * Rotary position embedding of `[..., tokens, depth]`. It turns pairs of features by an angle that grows with the
     * token's position.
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
     * The loss of a classifier. The logits are its scores before `softmax()`, with the shape `[samples, classes, ...]`.
     *
     * @param NDArray|array<mixed>|int|float|bool $logits
     * @param NDArray|array<mixed>|int|float|bool $targets Each sample's class, or each class's probability.
     * @param NDArray|array<mixed>|int|float|bool|null $weight How much each class counts.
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

    /**
     * The loss of answers to yes-or-no questions. The logits are the scores before `sigmoid()`. The targets have the
     * same shape, and lie between 0 and 1. `$reduction` is as for `crossEntropy()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $logits
     * @param NDArray|array<mixed>|int|float|bool $targets
     */
    public static function binaryCrossEntropyWithLogits(
        NDArray|array|int|float|bool $logits,
        NDArray|array|int|float|bool $targets,
        string $reduction = "mean",
    ): NDArray {
    }

    /**
     * The mean of the squared differences between two arrays of one shape. `$reduction` is as for `crossEntropy()`.
     *
     * @param NDArray|array<mixed>|int|float|bool $predictions
     * @param NDArray|array<mixed>|int|float|bool $targets
     */
    public static function mseLoss(
        NDArray|array|int|float|bool $predictions,
        NDArray|array|int|float|bool $targets,
        string $reduction = "mean",
    ): NDArray {
    }
}
