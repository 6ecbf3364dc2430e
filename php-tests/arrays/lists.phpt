--TEST--
Nested lists in and out
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$show = fn (NDArray $a) => print $a->dtype->name . json_encode([$a->shape, $a->toArray()], JSON_PRESERVE_ZERO_FRACTION) . "\n";
[$holes, $referred] = [[1, 2, 3], 5];
unset($holes[1]);
foreach ([[], [[], []], [true, false], [true, 2], [[1, 2], [3, 4.5]], [PHP_INT_MIN], $holes, ["a" => 1, "b" => &$referred]] as $values) {
    $show(NDArray::from($values));
}
$show(NDArray::from([1.9, -1.9, true], DType::Int8));
$show(NDArray::from([2, 0], DType::Bool));
$show(NDArray::fromBytes("\0\1\7", DType::Bool, [3])->sum());
check("overflow", NDArray::from([1e39, -1e6], DType::Float16)->toArray(), [INF, -INF]);
$circle = [];
$circle[0] = &$circle;
for ($huge = [1.0], $level = 0; $level < 12; $level++) {
    $huge = array_fill(0, 10, $huge);
}
foreach (["1, 2", [[1, 2], [3]], [[[1], [2]], [[3], 4]], [1, [2]], [[1, "two"]], $circle] as $values) {
    show_failure(fn () => NDArray::from($values));
}
show_failure(fn () => NDArray::from($huge));
show_failure(fn () => NDArray::from([1, 300], DType::UInt8));
show_failure(fn () => NDArray::fromBytes("abc", DType::Float32, [2]));
ini_set("memory_limit", "32M");
show_failure(fn () => NDArray::zeros([3000, 3000])->toArray());
show_failure(fn () => NDArray::zeros([2 ** 30, 0])->toArray());
show_failure(fn () => NDArray::zeros([3000, 3000], DType::Float32)->toBytes());
?>
--EXPECTF--
Float%d[[0],[]]
Float%d[[2,0],[[],[]]]
Bool[[2],[true,false]]
Int64[[2],[1,2]]
Float%d[[2,2],[[1.0,2.0],[3.0,4.5]]]
Int64[[1],[-9223372036854775808]]
Int64[[2],[1,3]]
Int64[[2],[1,5]]
Int8[[3],[1,-1,1]]
Bool[[2],[true,false]]
Int64[[],2]
overflow: ok
TypeError: OpenCL\NDArray::from(): Argument #1 ($values) must be of type Traversable|array, string given
ValueError: OpenCL\NDArray::from(): Argument #1 ($values) [1] has 1 elements where 2 were expected (it ends at [0] with 3): the rows must all have one shape
ValueError: OpenCL\NDArray::from(): Argument #1 ($values) [1][1] is 4, and no list: the rows must all have one shape
ValueError: OpenCL\NDArray::from(): Argument #1 ($values) [1] is a list where a number was expected: the rows must all have one shape
TypeError: OpenCL\NDArray::from(): Argument #1 ($values) [0][1] must be a number, "two" given
ValueError: OpenCL\NDArray::from(): Argument #1 ($values) must nest at most 16 levels deep
ValueError: OpenCL\NDArray::from(): Argument #1 ($values) must fit the %s's %d bytes, [10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 1] given
ValueError: OpenCL\NDArray::from(): Argument #1 ($values) [1] must be a whole number between 0 and 255 for UInt8, 300 given
ValueError: OpenCL\NDArray::fromBytes(): Argument #1 ($bytes) must have 8 bytes for [2] Float32, 3 given
OpenCL\Exception: the result needs %d bytes, and only %d of memory_limit's 33554432 are free; use toBytes() or save() for an array this large
OpenCL\Exception: the result needs %d bytes, and only %d of memory_limit's 33554432 are free; use toBytes() or save() for an array this large
OpenCL\Exception: the result needs 36000000 bytes, and only %d of memory_limit's 33554432 are free; save() streams an array of any size
