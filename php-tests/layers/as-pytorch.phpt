--TEST--
interpolate() and rmsNorm() have PyTorch's defaults
--FILE--
<?php
use OpenCL\{DType, NDArray, NN};
require __DIR__ . '/../arrays/arrays.inc';
$ramp = NDArray::arange(4, dtype: DType::Float32);
check('the default is nearest', NN::interpolate($ramp->reshape([1, 1, 2, 2]), 4)['0, 0, 1']->toArray(), [0.0, 0.0, 1.0, 1.0]);
check('three axes are a batch of signals', NN::interpolate($ramp->reshape([1, 2, 2]), 4)->toArray(), [[[0.0, 0.0, 1.0, 1.0], [2.0, 2.0, 3.0, 3.0]]]);
check('linear', NN::interpolate($ramp->reshape([1, 2, 2]), [4], 'linear')->toArray(), [[[0.0, 0.25, 0.75, 1.0], [2.0, 2.25, 2.75, 3.0]]]);
$cube = NDArray::arange(8, dtype: DType::Float32)->reshape([1, 1, 2, 2, 2]);
check('five are volumes', [NN::interpolate($cube, 3)->shape, NN::interpolate($cube, 1, 'trilinear')->item()], [[1, 1, 3, 3, 3], 3.5]);
check('a picture with no batch', [NN::interpolate($cube['0, 0'], [3, 5])->shape, NN::interpolate($cube['0, 0'], 3, 'bicubic')->shape], [[2, 3, 5], [2, 3, 3]]);
check_failure('a size for other axes', fn () => NN::interpolate($cube, [3], 'bilinear'), "must hold a length for each of the mode's 2 axes, 1 given");
$normalized = fn (DType $type, float $x) => round(NN::rmsNorm(NDArray::full([4], $x, $type))[0]->item(), 3);
check('eps, where it equals the mean square', [$normalized(DType::Float32, 2 ** -11.5), $normalized(DType::Float16, 2 ** -11.5)], [0.707, 0.707]);
check('of doubles', $normalized(DType::Float64, 2 ** -26), 0.707);
?>
--EXPECT--
the default is nearest: ok
three axes are a batch of signals: ok
linear: ok
five are volumes: ok
a picture with no batch: ok
a size for other axes: ok
eps, where it equals the mean square: ok
of doubles: ok
