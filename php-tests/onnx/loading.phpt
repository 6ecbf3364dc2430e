--TEST--
A faulty model is refused with its cause, external data stays within the folder, and a changed file is read again
--FILE--
<?php
require __DIR__ . '/onnx.inc';

use OpenCL\OnnxModel;

$folder = write_models('faulty');
$load = fn (string $name) => OnnxModel::load("$folder/$name.onnx");
$result = fn (string $name) => $load($name)->run(['x' => [[1, -2]]])['y']->toArray();

echo strstr(failure_of(fn () => $load('lacking')), 'it needs');
$causes = [
    'future' => 'opset 99 of ai.onnx',
    'cycle' => 'has a cycle through',
    'dangling' => 'nothing gives the value "lost"',
    'wrong-kind' => 'attribute alpha must be of the kind Float',
    'recursive' => 'nest deeper than 24',
    'exploding' => 'more than 200000 nodes',
    'swelling' => 'add more than 32 MB',
    'crowded' => 'far too many parts',
    'deep' => 'nest deeper than 24',
    'deeper' => 'recursion limit',
    'tree-cycle' => 'a tree has a cycle',
    'short-tensor' => 'the tensor "w": it has 8 bytes, and its shape needs 12',
    'huge-tensor' => 'must have at most',
    'inner/cut' => 'is cut short',
    'inner/parent' => "within the model's folder",
    'inner/absolute' => "within the model's folder",
    'inner/linked' => "within the model's folder",
    'absent' => 'No such file',
];
foreach ($causes as $name => $cause) {
    check_failure($name, fn () => $load($name), $cause);
}
check_failure('a URL', fn () => OnnxModel::load('php://stdin'), 'must name a local file');
file_put_contents("$folder/pointer.onnx", "version https://git-lfs.github.com/spec/v1\n");
check_failure('a pointer', fn () => $load('pointer'), 'Git LFS');
$bytes = file_get_contents("$folder/other.onnx");
$loaded = 0;
// The last opsets are not used, so the file is whole without them.
for ($length = 0; $length < strpos($bytes, 'local') - 5; $length++) {
    file_put_contents("$folder/cut.onnx", substr($bytes, 0, $length));
    $loaded += !str_contains(failure_of(fn () => $load('cut')), 'Cannot load');
}
check('every cut', $loaded, 0);

check('nodes in any order', $result('unsorted'), [[-1.0, -2.0]]);
check('external data', $result('inner/external'), [[11.0, 18.0]]);
file_put_contents("$folder/inner/weights.bin", pack('g*', 0, 30, 40, 0));
check('changed data', $result('inner/external'), [[31.0, 38.0]]);
$old = $load('unsorted');
rename("$folder/other.onnx", "$folder/unsorted.onnx");
check('a changed model', [$result('unsorted'), $old->run(['x' => [[1, -2]]])['y']->toArray()], [[[1.0, 2.0]], [[-1.0, -2.0]]]);
check_failure('an endless loop', fn () => $result('endless'), 'has not ended after 1000000 rounds');

$code = '$path = $argv[1]; OpenCL\OnnxModel::load($path); ini_set("open_basedir", $argv[2]); OpenCL\OnnxModel::load($path);';
foreach (['a kept model' => "$folder/plain.onnx", 'its data' => "$folder/inner/external.onnx"] as $label => $allowed) {
    [, $output] = run_php(['-r', $code, "$folder/inner/external.onnx", $allowed]);
    check("open_basedir and $label", str_contains($output, 'open_basedir restriction'), true);
}
?>
--EXPECT--
it needs what is not supported: Pad with mode = "mirror"; Relu with the attribute "gain"; the operator "Frobnicate"; the operator "FusedGemm" of "com.microsoft"; the type FLOAT8E4M3FNfuture: ok
cycle: ok
dangling: ok
wrong-kind: ok
recursive: ok
exploding: ok
swelling: ok
crowded: ok
deep: ok
deeper: ok
tree-cycle: ok
short-tensor: ok
huge-tensor: ok
inner/cut: ok
inner/parent: ok
inner/absolute: ok
inner/linked: ok
absent: ok
a URL: ok
a pointer: ok
every cut: ok
nodes in any order: ok
external data: ok
changed data: ok
a changed model: ok
an endless loop: ok
open_basedir and a kept model: ok
open_basedir and its data: ok
