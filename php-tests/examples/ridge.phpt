--TEST--
examples/ridge.php finds NumPy's fit to the diabetes data
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('the data of scikit-learn'); ?>
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
$folder = dirname(getenv('OPENCL_TEST_DIGITS'));
$files = ["$folder/diabetes_data_raw.csv.gz", "$folder/diabetes_target.csv.gz"];
[$status, $output] = run_php([__DIR__ . '/../../examples/ridge.php', ...$files]);
check('status', $status ? $output : 0, 0);

[$penalty, $score, $weights] = json_decode(numpy('x, y = map(np.loadtxt, sys.argv[1:])
test = np.arange(len(y)) % 5 == 0
x, y = (x - x[~test].mean(0)) / x[~test].std(0), y - y[~test].mean()
def fit(penalty):
    w = np.linalg.lstsq(np.r_[x[~test], penalty ** 0.5 * np.eye(10)], np.r_[y[~test], np.zeros(10)])[0]
    return [penalty, float(1 - ((x[test] @ w - y[test]) ** 2).mean() / y[test].var()), w.tolist()]
print(max(map(fit, [0.1, 1, 10, 100, 1000]), key=lambda found: found[1]))', ...$files));
preg_match_all('/-?\d+\.?\d*/', $output, $found);
check('penalty', (float) $found[0][0], (float) $penalty);
check('score', abs($found[0][1] - $score) < 1e-4, true);
check('weights', array_map(fn ($a, $b) => abs($a - $b) < 0.01, array_slice($found[0], 2), $weights), array_fill(0, 10, true));
?>
--EXPECT--
status: ok
penalty: ok
score: ok
weights: ok
