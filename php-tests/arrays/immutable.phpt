--TEST--
Writes and comparisons throw, and name the method to use
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$a = NDArray::from([[1, 2], [3, 4]]);
foreach ([
    fn () => $a[0] = 1, fn () => $a[0][1] = 1, fn () => $a[] = 1, fn () => $a[0] += 1, fn () => $a[0]++,
    function () use ($a) { unset($a[0]); }, fn () => $a->shape = [4],
    fn () => $a < $a[0], fn () => 1 >= $a, fn () => $a == $a[0],
] as $call) {
    show_failure($call);
}
$b = $a;
$b += 1;
$b *= $b;
$referred = &$b;
$referred -= $a;
check("compound assignment makes a new array", [$a->toArray(), $b->toArray()], [[[1, 2], [3, 4]], [[3, 7], [13, 21]]]);
try {
    $b += [1, 2, 3];
} catch (ValueError) {
    check("a failed one keeps the old", $b->shape, [2, 2]);
}
check("with", [$a->with(":, 0", 9)->toArray(), $a[0][0]->item()], [[[9, 2], [9, 4]], 1]);
check("a number on the left", [(10 - $a[0])->toArray(), (2 ** $a[0])->toArray(), (7 % $a[1])->toArray()], [[9, 8], [2, 4], [1, 3]]);
check("unsigned negation", (-NDArray::from([1], DType::UInt8))->toArray(), [255]);
check("isset", [isset($a[1]), isset($a[2]), isset($a["1, 1"]), isset($a["x"])], [true, false, true, false]);
check("rows", array_map(fn ($row) => $row->toArray(), iterator_to_array($a)), [[1, 2], [3, 4]]);
check("count", [count($a), $a->size, $a->ndim, $a == null], [2, 4, 2, false]);
?>
--EXPECT--
Error: An OpenCL\NDArray cannot be changed; use with() for a changed copy
Error: An OpenCL\NDArray cannot be changed; use with() for a changed copy
Error: An OpenCL\NDArray cannot be changed; use with() for a changed copy
Error: An OpenCL\NDArray cannot be changed; use with() for a changed copy
Error: An OpenCL\NDArray cannot be changed; use with() for a changed copy
Error: An OpenCL\NDArray cannot be changed; use with() for a changed copy
Error: Cannot modify readonly property OpenCL\NDArray::$shape
Error: An OpenCL\NDArray cannot be compared with an operator; use equals(), or eq(), ne(), lt(), le(), gt() or ge() and then all() or any()
Error: An OpenCL\NDArray cannot be compared with an operator; use equals(), or eq(), ne(), lt(), le(), gt() or ge() and then all() or any()
Error: An OpenCL\NDArray cannot be compared with an operator; use equals(), or eq(), ne(), lt(), le(), gt() or ge() and then all() or any()
compound assignment makes a new array: ok
a failed one keeps the old: ok
with: ok
a number on the left: ok
unsigned negation: ok
isset: ok
rows: ok
count: ok
