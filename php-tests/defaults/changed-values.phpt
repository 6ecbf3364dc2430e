--TEST--
A value that would change on its way is refused, and a sum of products does not wrap
--FILE--
<?php
use OpenCL\{Context, DType, Linalg, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$ints = NDArray::from([1, 2]);
check_failure('with()', fn () => $ints->with(0, 1.5), 'Argument #2 ($value) must be a whole number');
check_failure('a list', fn () => $ints->with(':', [3, 1.5]), 'for an array of Int64, 1.5 given');
check_failure('an array, by a mask', fn () => $ints->with($ints->gt(0), $ints / 2), '0.5 given');
check_failure('NaN', fn () => $ints->with([0], NDArray::from([NAN])), 'NaN given');
check_failure('an int that would wrap', fn () => $ints->astype(DType::UInt8)->with(':', $ints * 200), '400 given');
check_failure('addAt()', fn () => $ints->addAt([0, 0], [0.5, 0.5]), '0.5 given');
check_failure('pad()', fn () => $ints->pad(1, constantValues: 0.5), '0.5 given');
check_failure('fullLike()', fn () => $ints->fullLike(0.5), '0.5 given');
check('whole floats pass', [$ints->with(0, 7.0)->toArray(), $ints->with(':', $ints * 2.0)->toArray(), $ints->addAt([1, 1], 2.0)->toArray()], [[7, 2], [2, 4], [1, 6]]);
check('and a named type cuts', $ints->fullLike(1.5, DType::Int8)->toArray(), [1, 1]);

$gpu = Context::default();
check_failure('a buffer with no type', fn () => $gpu->buffer([1, 16777217]), '[1] is 16777217, which a float would round');
check_failure('its write()', fn () => $gpu->buffer(4)->slice(1)->write([16777217]), 'which a float would round');
check_failure('its fill()', fn () => $gpu->buffer(4)->fill(PHP_INT_MAX), 'which a float would round');
check('what a float holds', [$gpu->buffer([2 ** 40])->toArray(), $gpu->buffer([16777217], 'float')->toArray()], [[2.0 ** 40], [16777216.0]]);

$hundreds = NDArray::full([2], 100, DType::Int8);
check('products', array_map(fn ($a) => $a->max()->item(), [
    $hundreds->reshape([1, 2])->matmul($hundreds), $hundreds->vecdot($hundreds), NDArray::einsum('i,i,i', [$hundreds, $hundreds, $hundreds]),
    $hundreds->convolve($hundreds), Linalg::matrixPower($hundreds->broadcastTo([2, 2]), 5),
]), [20000, 20000, 2000000, 20000, 16 * 100 ** 5]);
$large = NDArray::from([['9223372036854775807', '9223372036854775808', '18446744073709551615']], DType::UInt64);
check('JSON of UInt64', json_encode([$large, $large->max()]), '[[[9223372036854775807,"9223372036854775808","18446744073709551615"]],"18446744073709551615"]');
check('and back', NDArray::from(json_decode(json_encode($large)), DType::UInt64)->equals($large), true);
?>
--EXPECT--
with(): ok
a list: ok
an array, by a mask: ok
NaN: ok
an int that would wrap: ok
addAt(): ok
pad(): ok
fullLike(): ok
whole floats pass: ok
and a named type cuts: ok
a buffer with no type: ok
its write(): ok
its fill(): ok
what a float holds: ok
products: ok
JSON of UInt64: ok
and back: ok
