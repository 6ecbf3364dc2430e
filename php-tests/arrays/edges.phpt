--TEST--
Precision and size at the edges
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$times = NDArray::from([1700000001, 1700000050]);
$bounds = [$times->gt(1700000001.5), $times->le(1700000001.5), $times->eq(1700000001.5), $times->eq(1700000050.0)];
check("integers beside a float", NDArray::stack($bounds)->toArray(), [[false, true], [true, false], [false, false], [false, true]]);
$of = fn (DType $dtype) => NDArray::ones([1], $dtype);
check("floats promote first", NDArray::concat(array_map($of, [DType::UInt8, DType::Int8, DType::Float16]))->dtype, DType::Float16);
check("no rows", NDArray::zeros([0, 2 ** 40])->toArray(), []);
check("no axes", NDArray::full([], 3)->sum(0)->item(), 3);
check("?? with a list", [($times[[1]] ?? null)->toArray(), $times[[2]] ?? null], [[1700000050], null]);
show_failure(fn () => NDArray::zeros([2 ** 20, 1, 16, 2 ** 24])->matmul(NDArray::zeros([1, 2 ** 20, 2 ** 24, 16])));
try {
    NDArray::zeros([2 ** 20, 16], DType::Float32)->matmul(NDArray::zeros([16, 2 ** 20], DType::Float32))->eval();
} catch (OpenCL\Exception $error) {
    echo cl_error_name($error->getCode()), "\n";
}
?>
--EXPECT--
integers beside a float: ok
floats promote first: ok
no rows: ok
no axes: ok
?? with a list: ok
ValueError: OpenCL\NDArray::matmul(): shapes [1048576, 1, 16, 16777216] and [1, 1048576, 16777216, 16] cannot be multiplied: it takes too many steps
INVALID_BUFFER_SIZE
