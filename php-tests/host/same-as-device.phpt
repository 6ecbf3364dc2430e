--TEST--
The host and the device give the same seeds, integers and ties
--INI--
opencl.array_backend=auto
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
$ties = fn () => NDArray::integers([3, 5000], -3, 3, seed: 2)->astype(DType::Float32) / NDArray::integers([5000], 0, 1, DType::Int8, seed: 3);
$wide = fn () => NDArray::integers([4000], PHP_INT_MIN, PHP_INT_MAX, seed: 4)->bitwiseRightShift(NDArray::arange(4000) % 64);
$works = [
    'uniform' => fn () => array_map(fn ($dtype) => NDArray::uniform([3001], -2, 5, $dtype, seed: 1), [DType::Float16, DType::BFloat16, DType::Float32, DType::Float64]),
    'normal' => fn () => array_map(fn ($dtype) => NDArray::normal([3001], 1, 3, $dtype, seed: 1), [DType::Float32, DType::Float64]),
    'integers' => fn () => [$wide(), $wide()->floorDiv($wide()['::-1']), $wide() % -7, $wide()->astype(DType::Float32), $wide()->cumsum()],
    'casts' => fn () => array_map(($wide()->astype(DType::Float32) * 2.5)->astype(...), [DType::Int8, DType::UInt32, DType::Int64, DType::UInt64, DType::Float16]),
    'ties' => fn () => [$ties()->argsort(), $ties()->argsort(descending: true), $ties()->argmax(1), $ties()->argmin(0), $ties()->topk(700)[1]],
];
foreach ($works as $name => $work) {
    $bits = [];
    foreach (['host', 'device'] as $side) {
        ini_set('opencl.array_backend', $side);
        $bits[] = array_map(fn (NDArray $array) => md5($array->toBytes()), $work());
    }
    check($name, ...$bits);
}
?>
--EXPECT--
uniform: ok
normal: ok
integers: ok
casts: ok
ties: ok
