--TEST--
Integers of every pair of types compare exactly, in every function that compares
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
// Python's own integers give the answers. Every type meets the two of 64 bits.
$cases = json_decode(numpy('import bisect, json
edges = [0, 1, 127, 255, 2**15, 2**24, 2**31, 2**53, 2**63 - 1, 2**64 - 1]
numbers = sorted({sign * edge + step for edge in edges for step in (-1, 0, 1) for sign in (1, -1)})
held = lambda name: [n for n in numbers if np.iinfo(name.lower()).min <= n <= np.iinfo(name.lower()).max]
cases = []
for a, b in [("UInt64", "Int64"), ("Int64", "UInt64"), ("UInt64", "Int8"), ("Int32", "UInt64"), ("UInt32", "Int32"), ("Int64", "UInt32")]:
    x, y = held(a), held(b)[::2]
    cases.append([a, b, list(map(str, x)), list(map(str, y)), dict(
        lt=[[m < n for n in y] for m in x], eq=[[m == n for n in y] for m in x], close=[[abs(m - n) <= 1 for n in y] for m in x],
        isin=[m in y for m in x], few=[m in y[-3:] for m in x], left=[bisect.bisect_left(x, n) for n in y],
        right=[bisect.bisect_right(x, n) for n in y],
        bins=[sum(low <= m < high or m == high == y[-1] for m in x) for low, high in zip(y, y[1:])])])
print(json.dumps(cases))'), true);
$wrong = [];
foreach ($cases as [$first, $second, $x, $y, $answers]) {
    [$x, $y] = [NDArray::from($x, DType::of($first)), NDArray::from($y, DType::of($second))];
    $column = $x->reshape([-1, 1]);
    $found = [
        'lt' => $column->lt($y), 'eq' => $column->eq($y), 'close' => $column->isclose($y, rtol: 0, atol: 1), 'isin' => $x->isin($y),
        'few' => $x->isin($y['-3:']), 'left' => $x->searchsorted($y), 'right' => $x->searchsorted($y, 'right'), 'bins' => $x->histogram($y)[0],
    ];
    foreach ($answers as $name => $answer) {
        $wrong["$name of $first and $second"] = $found[$name]->toArray() !== $answer;
    }
}
check('arrays', [count($wrong), array_keys(array_filter($wrong))], [48, []]);
$ids = NDArray::from([2 ** 53, 2 ** 53 + 1, '18446744073709551615'], DType::UInt64);
check('a list', [$ids->isin([2 ** 53 + 1])->toArray(), $ids->isin([2 ** 53 + 1, -1])->toArray()], [[false, true, false], [false, true, false]]);
check('a number', [$ids->isin(-1)->any()->item(), $ids->searchsorted(-1)->item(), $ids->searchsorted(2 ** 53 + 1)->item()], [false, 0, 1]);
check('equals() and allclose()', [$ids[':2']->equals(NDArray::full([2], 2 ** 53)), $ids[':2']->allclose(2 ** 53, 0, 0)], [false, false]);
check('a fraction beside bytes', NDArray::from([1, 2], DType::UInt8)->isin([1.5, 2.0])->toArray(), [false, true]);
?>
--EXPECT--
arrays: ok
a list: ok
a number: ok
equals() and allclose(): ok
a fraction beside bytes: ok
