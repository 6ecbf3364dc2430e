--TEST--
Indexes past 31 bits
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
// Row r holds r, so an index that wraps at 2^31 reads a smaller number. Nothing this large is stored.
$rows = fn (int $count) => NDArray::arange($count, dtype: DType::UInt8)->reshape([$count, 1])
    * NDArray::ones([2 ** 27], DType::UInt8);
check("a fold past 2^31", $rows(17)->sum()->item(), array_sum(range(0, 16)) * 2 ** 27);
check("its last row", $rows(17)->sum(axis: 1)[-1]->item(), 16 * 2 ** 27);
?>
--EXPECT--
a fold past 2^31: ok
its last row: ok
