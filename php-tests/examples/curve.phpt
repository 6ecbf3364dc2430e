--TEST--
examples/curve.php finds the curve of least squares that a search with NumPy finds
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('the data of scikit-learn'); ?>
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
[$example, $table] = [__DIR__ . '/../../examples/curve.php', dirname(getenv('OPENCL_TEST_DIGITS')) . '/breast_cancer.csv'];
[$status, $output] = run_php([$example, $table, '1', '4']);
check('status', $status ? $output : 0, 0);

$wanted = json_decode(numpy('x, y = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=(0, 3)).T
b = np.linspace(1.5, 2.5, 10001); powers = x ** b[:, None]; a = powers @ y / (powers ** 2).sum(1)
errors = np.sqrt(((a[:, None] * powers - y) ** 2).mean(1)); best = errors.argmin()
print([float(values[best]) for values in (a, b, errors)])', $table));
$found = sscanf($output, 'y = %f * x ** %f, with a typical error of %f');
check('a, b and the error', array_map(fn ($ours, $theirs) => abs($ours / $theirs - 1) < 1e-3, $found, $wanted), [true, true, true]);
check('a column that it lacks', run_php([$example, $table, '1', '32']), [1, "A column is a number from 1 to 31\n"]);
?>
--EXPECT--
status: ok
a, b and the error: ok
a column that it lacks: ok
