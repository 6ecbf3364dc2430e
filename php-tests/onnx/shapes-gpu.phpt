--TEST--
A new batch size or length builds no kernel in a warm worker
--INI--
opencl.array_backend=device
--FILE--
<?php
require __DIR__ . '/onnx.inc';

use OpenCL\{NDArray, OnnxModel};

$folder = write_models('graphs');
$run = function (int $batch, int $length) use ($folder) {
    $tokens = NDArray::normal([$batch, 2, $length, 8], seed: 1)->eval();
    $mask = NDArray::normal([$batch, 1, 1, $length], seed: 2)->eval();
    $rows = NDArray::normal([$batch * $length, 6], seed: 3)->eval();
    $before = cl_stats()['programs_built'];
    OnnxModel::load("$folder/attention-divided.onnx")->run(['q' => $tokens, 'k' => $tokens, 'v' => $tokens, 'm' => $mask])['y']->eval();
    OnnxModel::load("$folder/layer-norm.onnx")->run(['x' => $rows])['y']->eval();
    OnnxModel::load("$folder/shapes.onnx")->run(['x' => $rows])['y']->eval();
    return cl_stats()['programs_built'] - $before;
};
check('the first run builds', $run(4, 32) > 0, true);
check('later ones do not', [$run(5, 32), $run(4, 48), $run(7, 64)], [0, 0, 0]);
?>
--EXPECT--
the first run builds: ok
later ones do not: ok
