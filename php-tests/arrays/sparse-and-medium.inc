<?php

// A few rows of a large table, systems of middling size, and integer keys that lie close together; against NumPy.

use OpenCL\{Context, DType, Linalg, NDArray};

require __DIR__ . '/arrays.inc';

$table = NDArray::integers([30_000, 12], -99, 99, seed: 1)->astype(DType::Float32)->eval();
$found = ['table' => $table];
foreach ([40, 900] as $count) {
    $at = NDArray::integers([$count], -$count, $count, seed: $count);
    $rows = NDArray::integers([$count, 12], -9, 9, seed: 2);
    $found += ["at$count" => $at, "rows$count" => $rows];
    $found += ["added$count" => $table->addAt($at, $rows)->eval(), "set$count" => $table->with($at, $rows)->eval()];
}
foreach ([[17, 1], [32, 3], [33, 0], [63, 2]] as [$n, $width]) {
    $a = NDArray::normal([5, $n, $n], seed: $n);
    $b = NDArray::normal([5, $n, $width], seed: 3);
    $found += ["a$n" => $a, "b$n" => $b, "x$n" => Linalg::solve($a, $b), "det$n" => Linalg::det($a / 4)];
}
$keys = NDArray::integers([70_000], 0, 300_000, seed: 4) * 37 - 1_700_000_000_000;
$found += ['keys' => $keys, 'sorted' => $keys->sort(), 'order' => $keys->argsort(descending: true)];
// Doubles with ties, both zeros and NaN, crowded into a narrow range but for a few.
$mixed = NDArray::normal([2, 50_001], seed: 5)->astype(DType::Float64);
$mixed = $mixed->gt(2)->where(NAN, $mixed->lt(-3)->where($mixed * 1e30, $mixed->round(3)))->eval();
$found += ['mixed' => $mixed, 'rising' => $mixed->flatten()->sort(), 'falling' => $mixed->argsort(descending: true)];
$found += ['short' => $mixed->reshape([-1, 21]), 'logistic' => $mixed->reshape([-1, 21])->sum(1)->sigmoid()];
NDArray::saveAll($file = scratch_folder() . '/sparse.npz', $found);
check('as in NumPy', numpy('
f, right = np.load(sys.argv[1]), {}
for count in 40, 900:
    added, written = f["table"], f["table"]
    np.add.at(added, f[f"at{count}"], f[f"rows{count}"])
    written[f[f"at{count}"]] = f[f"rows{count}"]
    right[count] = np.array_equal(added, f[f"added{count}"]) and np.array_equal(written, f[f"set{count}"])
for n in 17, 32, 33, 63:
    a = f[f"a{n}"].astype("d")
    solves = np.allclose(a @ f[f"x{n}"], f[f"b{n}"], 0, 2e-3)
    right[n] = solves and np.allclose(f[f"det{n}"], np.linalg.det(a / 4), 2e-3, 0)
right["sort"] = np.array_equal(f["sorted"], np.sort(f["keys"]))
right["argsort"] = np.array_equal(f["order"], np.argsort(-f["keys"], kind="stable"))
right["rising"] = np.array_equal(f["rising"], np.sort(f["mixed"], None), equal_nan=True)
right["falling"] = np.array_equal(f["falling"], np.argsort(np.nan_to_num(-f["mixed"], nan=-np.inf), kind="stable"))
right["logistic"] = np.allclose(f["logistic"], 0.5 + np.tanh(f["short"].sum(1) / 2) / 2, 0, 1e-5, True)
print(len(right), [name for name in right if not right[name]], end="")', $file), '11 []');

$a = $found['a32'];
$repeated = $a->with('3, 20', $a['3, 7']);
check_failure('a repeated row', fn () => Linalg::solve($repeated, $found['b32']), 'singular');

// The script still holds the rows that it took, which must not make each step copy the table.
$learned = ($table + 0)->eval();
$profile = Context::default()->profile(function () use (&$learned, $found) {
    for ($step = 0; $step < 6; $step++) {
        $taken = $learned[$found['at40']];
        $learned = $learned->addAt($found['at40'], $taken->sign());
        $learned->eval();
    }
});
$copies = array_filter($profile, fn ($kernel) => str_starts_with($kernel['name'], 'copy: Float32 [30000'));
check('no step passes over the table', $copies, []);
