--TEST--
A cache of keys that grows long enough to be cut into parts builds no kernel
--SKIPIF--
<?php require __DIR__ . '/layers.inc'; skip_unless_groups_of_256(); ?>
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
require __DIR__ . '/layers.inc';

use OpenCL\{DType, NDArray, NN};

$query = NDArray::normal([2, 1, 32], dtype: DType::Float32, seed: 1)->eval();
$cost = function (int $keys) use ($query) {
    $cache = NDArray::normal([2, $keys, 32], dtype: DType::Float32, seed: 2)->eval();
    $before = cl_stats();
    NN::attention($query, $cache, $cache)->eval();
    return array_map(fn ($name) => cl_stats()[$name] - $before[$name], ['programs_built', 'kernels_launched']);
};
check('a short cache takes one launch', $cost(100), [1, 1]);
check('a long one takes two', $cost(2000), [0, 2]);
?>
--EXPECT--
a short cache takes one launch: ok
a long one takes two: ok
