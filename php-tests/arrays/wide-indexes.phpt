--TEST--
Indexes past 32 bits
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$far = NDArray::eye(2 ** 20, 2 ** 20, dtype: DType::Int8);
check("a lazy array of 2^40 elements", $far->size, 2 ** 40);
$ones = NDArray::ones([2 ** 32 + 5], DType::UInt8);
check("a view past 2^32", $ones[(2 ** 32 + 1) . ":"]->toArray(), [1, 1, 1, 1]);
check("a fold past 2^31", $ones[":" . (2 ** 31 + 7)]->sum()->item(), 2 ** 31 + 7);
?>
--EXPECT--
a lazy array of 2^40 elements: ok
a view past 2^32: ok
a fold past 2^31: ok
