--TEST--
Element-wise work fuses, and new sizes or scalars compile nothing
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$formula = fn ($a, $b, $k) => ($a * $a + $b * $b)->sqrt() * $k + (-$a)->exp();
[$a, $b] = [NDArray::from([3.0, 0.0], device_float()), NDArray::from([4.0, 2.0], device_float())];
check("nothing runs until it is needed", growth("kernels_launched", fn () => $formula($a, $b, 0.5)), 0);
check("one kernel", growth("kernels_launched", fn () => $formula($a, $b, 0.5)->eval()), 1);
check("its value", round($formula($a, $b, 0.5)[0]->item(), 5), round(2.5 + exp(-3), 5));
check("one kernel with its reduction", growth("kernels_launched", fn () => (($a - $b) ** 2)->sum()->item()), 1);
check("new sizes and scalars", growth("programs_built", function () use ($formula) {
    foreach ([1, 7, 64, 1000, 70001] as $size) {
        [$a, $b] = [NDArray::from(array_fill(0, $size, 1.0), device_float()), NDArray::from(array_fill(0, $size, 2.0), device_float())];
        $formula($a, $b, $size / 7)->eval();
    }
}), 0);
check("views run nothing", growth("kernels_launched", fn () => $a->reshape([2, 1])->transpose()["0, ::-1"]), 0);
$sum = $a + $b;
check("computed once", growth("kernels_launched", fn () => [$sum->toArray(), $sum->toBytes()]), 1);

// With a fused multiply-add this would be the rounding error of the square.
$x = NDArray::from([1 + 2 ** -12], DType::Float32);
$square = ($x * $x)->eval();
check("fusing changes no result", ($x * $x - $square)->toArray(), [0.0]);
?>
--EXPECT--
nothing runs until it is needed: ok
one kernel: ok
its value: ok
one kernel with its reduction: ok
new sizes and scalars: ok
views run nothing: ok
computed once: ok
fusing changes no result: ok
