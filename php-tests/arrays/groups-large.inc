<?php

// Reductions by group at sizes that take other kernels: wide rows, gathered rows, and many small groups of doubles.

use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/arrays.inc';

$table = NDArray::integers([500, 17], -9, 9, seed: 1)->astype(DType::Float32)->eval();
$rows = NDArray::integers([70_001], -500, 499, seed: 2);
// A few groups are huge, many are small, and some are empty.
$labels = (NDArray::uniform([70_001], seed: 3) ** 8 * 20_000)->astype(DType::Int64)->eval();
$amounts = NDArray::normal([1_100_000], seed: 4)->astype(DType::Float64)->exp() ** 3;
$accounts = NDArray::integers([1_100_000], 0, 99_999, seed: 5);
NDArray::saveAll($file = scratch_folder() . '/groups.npz', compact('table', 'rows', 'labels', 'amounts', 'accounts') + [
    'sums' => $table[$rows]->sumBy($labels, 20_000),
    'counts' => ($table[$rows] + 1)->astype(DType::Int16)->sumBy($labels, 20_000),
    'least' => $table[$rows]->minBy($labels, 20_000),
    'balances' => $amounts->sumBy($accounts, 100_000),
    'again' => $amounts->sumBy($accounts, 100_000),
]);
check('as in NumPy', numpy('
globals().update(np.load(sys.argv[1]))
added, smallest, exact = np.zeros((20000, 17)), np.full((20000, 17), np.nan), np.zeros(100000, "g")
np.add.at(added, labels, table[rows])
np.fmin.at(smallest, labels, table[rows])
np.add.at(exact, accounts, amounts)
print(
    np.array_equal(sums, added), np.array_equal(counts, added + np.bincount(labels, minlength=20000)[:, None]),
    np.array_equal(least, smallest, equal_nan=True),
    np.all(abs(balances - exact) <= 8 * np.finfo(amounts.dtype).eps * exact),
    np.array_equal(balances, again), end="",
)', $file), 'True True True True True');
