--TEST--
BFloat16 is the upper half of a float, rounded to the nearest even after each step
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$values = [1.0, 1 + 2 ** -8, 1 + 3 * 2 ** -8, 1 + 2 ** -8 + 2 ** -20, -2.0 ** 100, 3.4e38, -INF];
$rounded = [1.0, 1.0, 1 + 2 ** -6, 1 + 2 ** -7, -2.0 ** 100, INF, -INF];
$a = NDArray::from($values, DType::BFloat16);
check('from a list', $a->toArray(), $rounded);
check('on the device', NDArray::from($values)->astype(DType::BFloat16)->toArray(), $rounded);
$fromDouble = fn () => NDArray::from([1 + 2 ** -8 + 2 ** -40], DType::Float64)->astype(DType::BFloat16)->item();
check('rounded once from a double', $fromDouble(), 1 + 2 ** -7);
check('NaN', NDArray::fromBytes("\xff\xff\xff\x7f", DType::Float32, [1])->astype(DType::BFloat16)->isnan()->item(), true);
check('bits', [bin2hex($a[0]->toBytes()), $a[':1']->toBuffer()->toArray()], ['803f', [0x3f80]]);
check('each step', ($a[0] * 256 + 1 + 1)->item(), 256.0);
$ones = NDArray::ones([1024], DType::BFloat16);
check('sums are wider', [$ones->sum()->item(), $ones->cumsum()[-1]->item()], [1024.0, 1024.0]);
check('order', $a->argsort()->toArray(), [6, 4, 0, 1, 3, 2, 5]);
$with = fn (DType $other) => ($a + NDArray::ones([1], $other))->dtype->name;
check('promotion', array_map($with, [DType::Int8, DType::Int16, DType::Float16]), ['BFloat16', 'Float32', 'Float32']);
check('uniform() stays below its end', NDArray::uniform([5000], dtype: DType::BFloat16, seed: 1)->max()->item(), 1 - 2 ** -8);
echo $a[':3'], "\n", failure_of(fn () => $a->save(scratch_folder() . '/a.npy')), "\n";
?>
--EXPECTF--
from a list: ok
on the device: ok
rounded once from a double: ok
NaN: ok
bits: ok
each step: ok
sums are wider: ok
order: ok
promotion: ok
uniform() stays below its end: ok
[1.    1.    1.016]
%sthe .npy format is not defined for BFloat16; use safetensors, or astype(DType::Float32)
