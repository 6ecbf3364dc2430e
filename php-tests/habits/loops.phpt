--TEST--
A loop over elements reads blocks, and never sees old values
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$column = (NDArray::arange(40_000)->reshape([-1, 2]) * 3)[':, 1'];
$seen = [];
check('kernels', growth('kernels_launched', function () use ($column, &$seen) {
    foreach ($column as $value) {
        $seen[] = $value->item();
    }
}), 1);
check('values', $seen, range(3, 119_997, 6));
$a = NDArray::arange(12)->reshape([4, 3])->eval();
for ($row = 0, $seen = []; $row < 4; $row++) {
    $seen[] = $a[$row]->toArray();
    $a = $a->with(($row + 1) % 4, -$row)->eval();
}
check('written in place', $seen, [[0, 1, 2], [0, 0, 0], [-1, -1, -1], [-2, -2, -2]]);
for ($step = 1, $seen = []; $step <= 5; $step++) {
    $a = NDArray::concat([$a, NDArray::full([1, 3], $step)]);
    $seen[] = $a[-1][0]->item();
}
check('appended', $seen, [1, 2, 3, 4, 5]);
?>
--EXPECT--
kernels: ok
values: ok
written in place: ok
appended: ok
