--TEST--
Timestamps keep their seconds in a draw and in a norm
--FILE--
<?php
use OpenCL\{DType, NDArray, NN};
require __DIR__ . '/../arrays/arrays.inc';
$times = NDArray::uniform([1000], 1700000010, 1700000060, seed: 1);
check('uniform()', [$times->min()->floor()->item(), $times->max()->floor()->item()], [1700000010.0, 1700000059.0]);
check('normal()', abs(NDArray::normal([1000], 1e9, 10, seed: 1)->std()->item() - 10) < 1, true);
check('others stay narrow', NDArray::uniform([3], 100, 101)->dtype, DType::Float32);
$normed = NN::layerNorm(NDArray::from([[1700000001.0, 1700000003.0]]), NDArray::ones([2], DType::Float32), eps: 0);
check('layerNorm()', [$normed->toArray(), $normed->dtype], [[[-1.0, 1.0]], DType::Float32]);
?>
--EXPECT--
uniform(): ok
normal(): ok
others stay narrow: ok
layerNorm(): ok
