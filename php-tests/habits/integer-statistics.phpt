--TEST--
Means and variances of integers are computed wide, and rounded once
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$times = NDArray::from([1700000000, 1700000010, 1700000020]);
check('timestamps', [round((float) $times->std(), 3), (float) $times->mean(), (float) $times->var(ddof: 1)], [8.165, 1700000010.0, 100.0]);
check('as Float64', $times->mean(dtype: DType::Float64)->item(), 1700000010.0);
$cases = json_decode(numpy('import json, statistics
from fractions import Fraction
r = np.random.default_rng(1)
cases = []
for name, middle, spread in [("Int64", 17 * 10**17, 50), ("Int64", 0, 2**63), ("Int64", -2**62, 9), ("Int64", 0, 9), ("Int32", 2**31 - 99, 99),
        ("Int32", 0, 2**31), ("UInt32", 2**32 - 9, 9), ("UInt8", 128, 128), ("UInt64", 2**64 - 99, 99)]:
    v = [middle + int(x) for x in r.integers(-spread, spread - 1, 1000)]
    exact = [Fraction(x) for x in v]
    cases.append([name, list(map(str, v)), float(statistics.mean(exact)), float(statistics.pvariance(exact)) ** 0.5])
print(json.dumps(cases))'));
// Without doubles a deviation is a few roundings away.
$allowed = 2 ** -49;
foreach ($cases as [$type, $values, $mean, $deviation]) {
    $a = NDArray::from($values, DType::of($type));
    $errors = [abs((float) $a->mean() / $mean - 1), abs((float) $a->std() / $deviation - 1)];
    check($type, largest_error($errors) <= $allowed ? [] : $errors, []);
}
?>
--EXPECT--
timestamps: ok
as Float64: ok
Int64: ok
Int64: ok
Int64: ok
Int64: ok
Int32: ok
Int32: ok
UInt32: ok
UInt8: ok
UInt64: ok
