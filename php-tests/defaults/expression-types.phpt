--TEST--
An expression in OpenCL C gives the type of its value, and truncates nothing
--SKIPIF--
<?php
require __DIR__ . '/../common.inc';
skip_unless_device_has(CL_DEVICE_DOUBLE_FP_CONFIG, 'doubles');
?>
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$f = NDArray::from(...);
$map = fn (string $expression) => NDArray::map($expression, ['x' => $f([5, 2 ** 20])])->toArray();
check('a float from integers', [$map('x * 0.5f'), $map('sqrt((float) (x * x))')], [[2.5, 524288.0], [5.0, 1048576.0]]);
check('an integer by way of floats', [$map('(long) (x * 0.5f)'), $map('x > 5.5f'), $map('min(x, 6L)')], [[2, 524288], [0, 1], [5, 6]]);
check('a fold of them', $f([1, 2])->reduceWith('a + b + 0.5f')->item(), 3.5);
check('floats of two types', NDArray::map('fmax(x, y)', ['x' => $f([1.5, -1]), 'y' => $f([1, 2], DType::Float32)])->toArray(), [1.5, 2.0]);
?>
--EXPECT--
a float from integers: ok
an integer by way of floats: ok
a fold of them: ok
floats of two types: ok
