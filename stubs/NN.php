<?php

namespace OpenCL;

/**
 * The layers of neural networks, as in PyTorch's `torch.nn.functional`. Images are `[batch, channels, height, width]`
 * or `[channels, height, width]`. A size is one int, or a height and a width.
 */
final class NN
{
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
