--TEST--
An array in a condition, and in array_sum()
--FILE--
<?php
use OpenCL\{NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$a = NDArray::from([0, 0]);
check('without axes', array_map(boolval(...), [$a->sum(), $a->sum() + 0.5, $a->mean(), $a->any(), $a->sum() / 0, NDArray::complex(0, 1), NDArray::complex(0, 0)]), [false, true, false, false, true, true, false]);
check_failure('a mask', fn () => $a->gt(0) ? 1 : 0, 'of Bool with the shape [2] is neither true nor false; use any() or all()');
check_failure('a mask of one', fn () => !$a[':1']->gt(0), 'neither true nor false');
check('any other', [(bool) $a, (bool) $a[':0'], $a->gt(0) !== null], [true, true, true]);
// Before 8.3 PHP skips every object.
$parts = [NDArray::from([1, 2])->sum(), NDArray::from([0.5])->max(), $a->eq(0)->all(), 10];
check('array_sum()', [array_sum($parts), array_product($parts)], PHP_VERSION_ID >= 80300 ? [14.5, 15.0] : [10, 10]);
check('of an array with axes', str_contains(failure_of(fn () => array_sum([$a])), 'must have one element'), PHP_VERSION_ID >= 80300);
?>
--EXPECT--
without axes: ok
a mask: ok
a mask of one: ok
any other: ok
array_sum(): ok
of an array with axes: ok
