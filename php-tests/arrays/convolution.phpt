--TEST--
convolve() and the pools give NumPy's results, and each bad argument is named
--FILE--
<?php
use OpenCL\{Context, DType, NDArray, NN};
require __DIR__ . '/products.inc';
$cases = ['windows(made([2, 9, 20]) * 4, (2, 2), (2, 2), (1, 1)).mean((-2, -1))' => fn () => NN::avgPool2d(made([2, 9, 20]) * 4, 2, padding: 1)];
foreach (['full' => '(1, 1), (3, 3)', 'same' => '(1, 0), (2, 1)', 'valid' => '0, 0'] as $mode => $padding) {
    $cases += [
        "np.convolve(made([40]), made([4], 1), '$mode')" => fn () => made([40])->convolve(made([4], salt: 1), $mode),
        "np.convolve(made([130]), made([700], 1), '$mode')" => fn () => made([130])->convolve(made([700], salt: 1), $mode),
        "conv(made([2, 1, 9, 20]), made([1, 1, 2, 4], 1)[..., ::-1, ::-1], padding=($padding))[:, 0]"
            => fn () => made([2, 9, 20], DType::Int32)->convolve(made([2, 4], DType::Int32, 1), $mode),
    ];
}
compare_products($cases);
check('lists', NDArray::from([1, 2, 3])->convolve([0, 1, 0.5])->toArray(), [0.0, 1.0, 2.5, 4.0, 1.5]);
check('NaN wins a pool', is_nan(NN::maxPool2d(NDArray::from([[[1, NAN], [3, 2]]]), 2)->item()), true);
check('no images', NN::conv2d(NDArray::ones([0, 2, 5, 5]), NDArray::ones([3, 2, 3, 3]))->shape, [0, 3, 3, 3]);

[$x, $w] = [NDArray::ones([1, 4, 5, 5]), NDArray::ones([6, 4, 3, 3])];
foreach (
    [
        fn () => NN::conv2d($x[0][0], $w),
        fn () => NN::conv2d($x, $w[0]),
        fn () => NN::conv2d($x, $w[':, :3']),
        fn () => NN::conv2d($x, $w, [1, 2]),
        fn () => NN::conv2d($x, $w, stride: 0),
        fn () => NN::conv2d($x, $w, stride: [1]),
        fn () => NN::conv2d($x, $w, stride: 2, padding: 'same'),
        fn () => NN::conv2d($x, $w, padding: 'half'),
        fn () => NN::conv2d($x, $w, padding: PHP_INT_MAX),
        fn () => NN::conv2d($x, $w, dilation: 3),
        fn () => NN::conv2d($x, $w, groups: 4),
        fn () => NN::maxPool2d($x, 2, padding: 2),
        fn () => $x->convolve($w),
        fn () => $x[0][0][0]->convolve($w[0][0]),
        fn () => $x->convolve([1], 'wrap'),
    ] as $call
) {
    echo preg_replace('/^.*?\(\): /', '', failure_of($call)), "\n";
}
?>
--EXPECT--
all right
lists: ok
NaN wins a pool: ok
no images: ok
Argument #1 ($x) must have the shape [batch, channels, height, width] or [channels, height, width], [5, 5] given
Argument #2 ($weight) must have the shape [outputs, channels, height, width], [4, 3, 3] given
Argument #2 ($weight) must have 4 channels for an input of [1, 4, 5, 5], [6, 3, 3, 3] given
Argument #3 ($bias) must have the shape [6], [2] given
Argument #4 ($stride) must be greater than or equal to 1, 0 given
Argument #4 ($stride) must hold a height and a width, 1 values given
Argument #5 ($padding) must not be "same" with a stride of [2, 2]
Argument #5 ($padding) must be sizes, "same" or "valid", "half" given
the result must have at most 281474976710656 elements, [1, 4, 18446744073709551615, 18446744073709551615] given
a window that covers [7, 7] does not fit an image of [5, 5], padding included
Argument #7 ($groups) must divide the 4 channels and the 6 outputs, 4 given
Argument #4 ($padding) must be at most half of the size [2, 2], [2, 2] given
Argument #1 ($filter) must have one or two axes and not be empty, [6, 4, 3, 3] given
Argument #1 ($filter) must meet elements along each of its axes, [3, 3] given for [5]
Argument #2 ($mode) must be one of "full", "same", "valid"; "wrap" given
