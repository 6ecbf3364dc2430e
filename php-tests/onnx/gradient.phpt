--TEST--
A model's run has a gradient with respect to its inputs, which agrees with a finite difference
--FILE--
<?php
require __DIR__ . '/onnx.inc';

use OpenCL\{DType, NDArray, OnnxModel};

use function OpenCL\grad;

$wanted = '/^(attention-(divided|barred)|(conv|transposed|average-pool)-[0-2]|LSTM-bi.*|GRU-bi.*|functions|layer-norm|resize-cubic-half_pixel|linear-regressor)$/';
foreach (cases_in(write_models('graphs')) as $name => $case) {
    if (!preg_match($wanted, $name)) {
        continue;
    }
    $model = OnnxModel::load($case['path']);
    $inputs = array_map(decoded(...), $case['runs'][0][0]);
    $first = array_key_first($inputs);
    $loss = fn (NDArray $x) => current($model->run([$first => $x] + $inputs))->astype(DType::Float64)->sin()->sum();
    $gradient = grad($loss)($inputs[$first]);
    $length = $gradient->square()->sum()->sqrt()->item();
    $step = $gradient * (0.01 / $length);
    $slope = ($loss($inputs[$first] + $step) - $loss($inputs[$first] - $step))->item() / 0.02;
    check($name, abs($slope / $length - 1) < 0.02, true);
}
// On a pixel's centre the slope is that towards the next pixel, as in PyTorch.
$model = OnnxModel::load(dirname($case['path']) . '/grid-on-centres.onnx');
$sample = fn (NDArray $grid) => $model->run(['x0' => [[[[0, 0, 0], [0, 100, 101], [0, 110, 0]]]], 'x1' => $grid])['y0'];
check('a grid', grad($sample)(NDArray::zeros([1, 1, 1, 2]))->flatten()->toArray(), [1.0, 10.0]);
?>
--EXPECT--
GRU-bidirectional: ok
LSTM-bidirectional: ok
attention-barred: ok
attention-divided: ok
average-pool-0: ok
average-pool-1: ok
average-pool-2: ok
conv-0: ok
conv-1: ok
conv-2: ok
functions: ok
layer-norm: ok
linear-regressor: ok
resize-cubic-half_pixel: ok
transposed-0: ok
transposed-1: ok
transposed-2: ok
a grid: ok
