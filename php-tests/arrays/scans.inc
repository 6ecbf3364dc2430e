<?php

// Scans and rolls that fuse with the ops around them, against NumPy; and running sums that never fall.

use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/arrays.inc';

// Small whole numbers, so that every order of additions gives the same floats.
$works = [
    'cumsum' => [fn ($x, $axis) => $x->cumsum($axis), 'x.cumsum(axis)'],
    'drawdown' => [
        fn ($x, $axis) => (($sums = ($x * 2)->cumsum($axis))->scanWith('max(a, b)', axis: $axis) - $sums)->max($axis),
        '(np.maximum.accumulate((x * 2).cumsum(axis), axis) - (x * 2).cumsum(axis)).max(axis)',
    ],
    'used in two passes' => [
        fn ($x, $axis) => ($sums = $x->cumsum($axis)) - $sums->min($axis, keepdims: true),
        'x.cumsum(axis) - x.cumsum(axis).min(axis, keepdims=True)',
    ],
    'first value' => [fn ($x, $axis) => $x->scanWith('a', axis: $axis) + $x, 'x.take([0], axis) + x'],
    'roll' => [
        fn ($x, $axis) => $x->roll([1, -1], [0, 1]) + $x->roll(-2, $axis) * 3 + $x->roll(37, $axis)->roll(1, $axis),
        'np.roll(x, [1, -1], [0, 1]) + np.roll(x, -2, axis) * 3 + np.roll(x, 38, axis)',
    ],
];
$shapes = [[3, 2], [2, 17], [70, 33], [5, 1030], [1100, 6], [9, 4100], [7, 40, 3], [4200, 3]];
$arrays = [];
foreach ($shapes as $number => $shape) {
    $x = NDArray::integers($shape, -9, 9, seed: $number)->astype($number % 2 ? DType::Int64 : DType::Float32)->eval();
    $arrays["x$number"] = $x;
    foreach (array_values($works) as $which => [$work]) {
        $arrays["$number $which 0"] = $work($x, 0)->eval();
        $arrays["$number $which 1"] = $work($x, 1)->eval();
    }
}
NDArray::saveAll($file = scratch_folder() . '/scans.npz', $arrays);
check('as in NumPy', numpy('
found, texts, wrong = np.load(sys.argv[1]), sys.argv[2:], []
for name in (name for name in found if " " in name):
    number, which, axis = map(int, name.split())
    x = found[f"x{number}"]
    wrong += [] if np.array_equal(found[name], eval(texts[which])) else [name]
print(len(found), wrong, end="")', $file, ...array_column($works, 1)), '88 []');

// Many values are too small to change the total, so that any two orders of adding them disagree.
$falls = [];
foreach ([[[300_001], 0], [[3, 3001], 1], [[5000, 9], 0], [[3000, 40], 0], [[2, 70_000], 1]] as [$shape, $axis]) {
    $weights = NDArray::uniform($shape, seed: 1) ** 40;
    $falls[] = $weights->cumsum($axis)->diff(axis: $axis)->lt(0)->sum()->item();
}
check('a running sum of weights never falls', $falls, [0, 0, 0, 0, 0]);
