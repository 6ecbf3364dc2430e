--TEST--
A model describes itself, converts its inputs, names a wrong one, and computes only what is asked for
--FILE--
<?php
require __DIR__ . '/onnx.inc';

use OpenCL\{Context, DType, NDArray, OnnxModel};

$path = write_models('faulty') . '/plain.onnx';
$model = OnnxModel::load($path);
check('inputs', $model->inputs, ['x' => ['dtype' => DType::Float32, 'shape' => ['N', 2]], 'counts' => ['dtype' => DType::Int32, 'shape' => ['N']]]);
check('outputs and metadata', [array_keys($model->outputs), $model->metadata], [['y', 'picked'], ['author' => 'Zoë']]);

$run = fn (mixed $x, mixed $counts, ?array $outputs = null) => array_map(fn ($array) => $array->toArray(), $model->run(compact('counts', 'x'), $outputs));
$answer = ['y' => [[-1.5, 2.0]], 'picked' => [7]];
check('lists', $run([[1.5, -2]], [2]), $answer);
check('rows of a database', $run([['a' => '1.5', 'b' => '-2']], ['2']), $answer);
check('arrays of other types', $run(NDArray::from([[1.5, -2]]), NDArray::from([2])), $answer);
check('no rows', $run(NDArray::zeros([0, 2]), []), ['y' => [], 'picked' => []]);
check('one output', $run([[1.5, -2]], [99], ['y']), ['y' => $answer['y']]);
check('in a context', OnnxModel::load($path, Context::default())->run(['x' => [[1.5, -2]], 'counts' => [2]])['y']->toArray(), $answer['y']);

show_failure(fn () => $model->run([]));
show_failure(fn () => $model->run(['x' => [[1, 2]], 'counts' => [0], 'extra' => 1]));
show_failure(fn () => $run([1, 2], [0]));
show_failure(fn () => $run([[1, 2, 3]], [0]));
show_failure(fn () => $run([[1, 'two']], [0]));
show_failure(fn () => $run(new stdClass(), [0]));
show_failure(fn () => $run([[1, 2]], [0.5]));
show_failure(fn () => $run([[1, 2]], NDArray::from([2 ** 40])));
show_failure(fn () => $run([[1, 2]], [3]));
show_failure(fn () => $run([[1, 2]], [0], ['z']));
show_failure(fn () => new OnnxModel());
?>
--EXPECT--
inputs: ok
outputs and metadata: ok
lists: ok
rows of a database: ok
arrays of other types: ok
no rows: ok
one output: ok
in a context: ok
ValueError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) must have a value for "x", "counts"
ValueError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) ["extra"] is none of the model's inputs: "x", "counts"
ValueError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) ["x"] must have the shape [N, 2], [2] given
ValueError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) ["x"] must have the shape [N, 2], [1, 3] given
TypeError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) ["x"][0][1] must be a number, "two" given
TypeError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) ["x"] must be of type OpenCL\NDArray|array|int|float|bool, stdClass given
ValueError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) ["counts"] must be a whole number between -2147483648 and 2147483647 for an array of Int32, 0.5 given
ValueError: OpenCL\OnnxModel::run(): Argument #1 ($inputs) ["counts"] must be a whole number between -2147483648 and 2147483647 for an array of Int32, 1099511627776 given
OpenCL\Exception: Cannot run the model: Gather: index 3 is out of range for axis 0 of length 3
ValueError: OpenCL\OnnxModel::run(): Argument #2 ($outputs) [0] is none of the model's outputs: "y", "picked"
Error: Cannot directly construct OpenCL\OnnxModel, use OpenCL\OnnxModel::load() instead
