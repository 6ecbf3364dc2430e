--TEST--
Shape and type errors come from the call that causes them
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$a = NDArray::from([[1, 2, 3], [4, 5, 6]]);
foreach ([
    fn () => $a + NDArray::ones([2]),
    fn () => $a->matmul($a),
    fn () => $a->reshape([4, -1]),
    fn () => $a->transpose([0, 0]),
    fn () => $a->sum(2),
    fn () => $a[2],
    fn () => $a["0, 1, 2"],
    fn () => $a["::0"],
    fn () => $a["1;2"],
    fn () => $a[1.5],
    fn () => $a->take([6]),
    fn () => $a->take([0.5]),
    fn () => $a->topk(4),
    fn () => $a->with(0, [1, 2]),
    fn () => $a->item(),
    fn () => count($a[0][0]),
    fn () => $a[":0"]->max(),
    fn () => $a->astype(DType::UInt8) + 300,
    fn () => $a ** -1,
    fn () => $a->gt(1) - $a->gt(2),
    fn () => ($a / 2) & 1,
    fn () => $a + "x",
    fn () => $a->add("x"),
    fn () => NDArray::concat([$a, $a->transpose()]),
    fn () => NDArray::stack([]),
    fn () => NDArray::zeros([-1]),
    fn () => NDArray::zeros([2 ** 32, 2 ** 32]),
    fn () => NDArray::arange(0, 1, 0),
    fn () => NDArray::integers([1], 2, 1),
    fn () => NDArray::from([1, -1])->bincount(),
    fn () => $a + NDArray::ones([3], context: new Context()),
    fn () => new NDArray(),
] as $call) {
    show_failure($call);
}
?>
--EXPECTF--
ValueError: shapes [2, 3] and [2] cannot be broadcast together
ValueError: OpenCL\NDArray::matmul(): shapes [2, 3] and [2, 3] cannot be multiplied: 3 columns meet 2 rows
ValueError: OpenCL\NDArray::reshape(): Argument #1 ($shape) must hold the 6 elements of [2, 3], [4, -1] given
ValueError: OpenCL\NDArray::transpose(): Argument #1 ($axes) must name each of the 2 axes once, [0, 0] given
ValueError: OpenCL\NDArray::sum(): Argument #1 ($axis) must be between -2 and 1, 2 given
ValueError: OpenCL\NDArray::offsetGet(): index 2 is out of range for axis 0 of an array of shape [2, 3]
ValueError: OpenCL\NDArray::offsetGet(): the index has too many parts for the axes of an array of shape [2, 3]
ValueError: OpenCL\NDArray::offsetGet(): the step must not be 0 for axis 0 of an array of shape [2, 3]
ValueError: OpenCL\NDArray::offsetGet(): an index must be integers, start:stop:step slices, ... or None, with commas between; "1;2" given
TypeError: OpenCL\NDArray::offsetGet(): Argument #1 ($offset) must be of type OpenCL\NDArray|array|string|int, float given
ValueError: OpenCL\NDArray::take(): index 6 is out of range for axis 0 of length 6
TypeError: OpenCL\NDArray::take(): indexing by an array is not defined for Float%d; the indices must be integers
ValueError: OpenCL\NDArray::topk(): Argument #1 ($k) must be between 0 and 3, 4 given
ValueError: OpenCL\NDArray::with(): Argument #2 ($value) must fit the shape [3], [2] given
ValueError: OpenCL\NDArray::item(): the array must have one element, but its shape is [2, 3]
TypeError: OpenCL\NDArray::count(): an array with no axes has no rows; use item()
ValueError: OpenCL\NDArray::max(): there is no element to pick along an empty axis of shape [0, 3]
ValueError: 300 is out of range for UInt8
ValueError: an integer cannot be raised to the power -1; use astype() first
TypeError: subtraction is not defined for Bool; use logicalXor()
TypeError: a bitwise operation is not defined for Float%d
TypeError: Unsupported operand types: OpenCL\NDArray + string
TypeError: OpenCL\NDArray::add(): Argument #1 ($other) must be of type OpenCL\NDArray|array|int|float|bool, string given
ValueError: OpenCL\NDArray::concat(): Argument #1 ($arrays) must have shapes that differ only along axis 0, [2, 3] and [3, 2] given
ValueError: OpenCL\NDArray::stack(): Argument #1 ($arrays) must not be empty
ValueError: OpenCL\NDArray::zeros(): Argument #1 ($shape) [0] must be greater than or equal to 0, -1 given
ValueError: OpenCL\NDArray::zeros(): Argument #1 ($shape) must have at most 281474976710656 elements, [4294967296, 4294967296] given
ValueError: OpenCL\NDArray::arange(): Argument #3 ($step) must not be 0
ValueError: OpenCL\NDArray::integers(): Argument #3 ($max) must not be less than $min (2), 1 given
ValueError: OpenCL\NDArray::bincount(): the array must hold no negative value
ValueError: the arrays belong to different contexts; copy one over with to()
Error: Cannot directly construct OpenCL\NDArray, use OpenCL\NDArray::from() or another of its static methods instead
