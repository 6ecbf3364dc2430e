--TEST--
An answer that fits its type is right, though a sum on the way to it would not fit
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{DType, Linalg, NDArray, NN};
require __DIR__ . '/../arrays/arrays.inc';
// Each work is linear in its input, or does not depend on its scale. So PHP can do it on the plain numbers.
$plain = [3, 4, -2, 1];
$mean = array_sum($plain) / 4;
$squares = array_sum(array_map(fn ($x) => $x * $x, $plain));
$deviation = sqrt($squares / 4 - $mean ** 2);
$linear = [
    'vectorNorm' => [fn ($x) => Linalg::vectorNorm($x), sqrt($squares)],
    'of order 3' => [fn ($x) => Linalg::vectorNorm($x, ord: 3), 100 ** (1 / 3)],
    'of order -2' => [fn ($x) => Linalg::vectorNorm($x, ord: -2), (1 / 9 + 1 / 16 + 1 / 4 + 1) ** -0.5],
    'of complex values' => [fn ($x) => Linalg::vectorNorm(NDArray::complex($x[':2'], $x['2:'])), sqrt($squares)],
    'matrixNorm' => [fn ($x) => Linalg::matrixNorm($x->reshape([2, 2])), sqrt($squares)],
    'mean' => [fn ($x) => $x->abs()->tile(9)->mean(), 2.5],
    'meanBy' => [fn ($x) => $x->abs()->tile(9)->meanBy(array_fill(0, 36, 0)), 2.5],
    'std' => [fn ($x) => $x->std(), $deviation],
    'std of much' => [fn ($x) => $x->tile(2 ** 18)->eval()->std(), $deviation],
    'std, with gaps' => [fn ($x) => $x->std(skipNan: true), $deviation],
    'cdist of one point' => [fn ($x) => $x->cdist($x * 0), sqrt($squares)],
    'cdist of many' => [fn ($x) => $x->broadcastTo([20, 4])->cdist(($x * 0)->broadcastTo([20, 4]))->max(), sqrt($squares)],
];
$invariant = [
    'normalize' => [fn ($x) => $x->normalize()[0], 3 / sqrt($squares)],
    'cosine' => [fn ($x) => $x->cdist($x->abs(), 'cosine'), 1 - 22 / $squares],
    'corrcoef' => [fn ($x) => $x->corrcoef($x->flip())['0, 1'], (-10 / 4 - $mean ** 2) / $deviation ** 2],
];
$layers = [
    'rmsNorm' => [fn ($x) => NN::rmsNorm($x)[0], 3 / sqrt($squares / 4)],
    'layerNorm' => [fn ($x) => NN::layerNorm($x)[0], (3 - $mean) / $deviation],
];
$scales = ['Float32' => [1e20, 2e37, 1e-25, 1e-36], 'Float64' => [1e200, 1e307, 1e-200, 1e-306]];
$wrong = [];
foreach ($scales as $type => $each) {
    foreach ($each as $scale) {
        $x = NDArray::from(array_map(fn ($value) => $value * $scale, $plain), DType::of($type));
        foreach ($linear + $invariant + ($scale > 1 ? $layers : []) as $name => [$work, $expected]) {
            $ratio = $work($x)->item() / $expected / (isset($linear[$name]) ? $scale : 1);
            $wrong += abs($ratio - 1) < ($type === 'Float32' ? 3e-6 : 1e-14) ? [] : ["$name of $type at $scale" => $ratio];
        }
    }
}
check('at both ends', $wrong, []);
$spread = NDArray::from([1.5e19, -1.5e19], DType::Float32)->tile(50);
check('a variance and a covariance', [round($spread->var()->item() / 1e38, 4), round($spread->cov(ddof: 0)->item() / 1e38, 4)], [2.25, 2.25]);
check('a length past the range', array_map(fn ($x) => round($x, 6), NDArray::from([2.4e38, 3.2e38], DType::Float32)->normalize()->toArray()), [0.6, 0.8]);
check('what is infinite stays so', [Linalg::vectorNorm([INF, 1])->item(), NDArray::from([INF, 1])->mean()->item(), is_nan(Linalg::vectorNorm([NAN, INF])->item())], [INF, INF, true]);
check('linspace', NDArray::linspace(-1e308, 1e308, 3, dtype: DType::Float64)->toArray(), [-1e308, 0.0, 1e308]);
?>
--EXPECT--
at both ends: ok
a variance and a covariance: ok
a length past the range: ok
what is infinite stays so: ok
linspace: ok
