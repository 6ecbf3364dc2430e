--TEST--
The NDArray examples work on real handwritten digits
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('the data of scikit-learn'); ?>
--FILE--
<?php
require __DIR__ . '/arrays.inc';
$digits = getenv('OPENCL_TEST_DIGITS');
$run = fn (string $name, ...$more) => run_php([__DIR__ . "/../../examples/$name.php", $digits, ...$more])[1];
$load = "table = np.loadtxt(sys.argv[1], delimiter=','); x = table[:, :-1]\n";

$best = numpy($load . 'u = x / np.linalg.norm(x, axis=1)[:, None]; print(np.argsort(-u @ u[42])[:5].tolist())', $digits);
check('nearest', json_decode($run('nearest', 42))->rows, json_decode($best));

$inertia = numpy($load . 'c = x[:10]
for _ in range(100):
    d = ((x[:, None] - c) ** 2).sum(-1); c = np.array([x[d.argmin(1) == k].mean(0) for k in range(10)])
print(d.min(1).sum())', $digits);
preg_match('/squared distance (\d+)/', $run('kmeans'), $found);
check('k-means', abs($found[1] / $inertia - 1) < 1e-4, true);

check('softmax', (float) $run('softmax') >= 90, true);
$signs = scratch_folder() . '/signs.csv';
file_put_contents($signs, str_repeat("-2,-1\n3,1\n", 20));
check('labels below zero', run_php([__DIR__ . '/../../examples/softmax.php', $signs])[1], "100.0% of 8 held-out rows are right\n");
?>
--EXPECT--
nearest: ok
k-means: ok
softmax: ok
labels below zero: ok
