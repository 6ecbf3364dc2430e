--TEST--
examples/pca.php finds NumPy's principal components of the digits, and draws each row
--EXTENSIONS--
gd
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('the data of scikit-learn'); ?>
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
[$digits, $out] = [getenv('OPENCL_TEST_DIGITS'), scratch_folder() . '/pca.png'];
[$status, $output] = run_php([__DIR__ . '/../../examples/pca.php', $digits, $out]);
check('status', $status ? $output : 0, 0);

[$numbers, $pixels] = json_decode(numpy('x = np.loadtxt(sys.argv[1], delimiter=",")[:, :-1]; x -= x.mean(0)
_, s, v = np.linalg.svd(x, full_matrices=False)
points = x @ np.array([row * np.sign(row[abs(row).argmax()]) for row in v[:2]]).T
pixels = (points - points.min(0)) / np.ptp(points, axis=0).max() * 760 + 20
print([(100 * s[:2] ** 2 / (s ** 2).sum()).tolist() + points[0].tolist(), pixels.round().astype(int).tolist()])', $digits));
preg_match_all('/-?\d+\.\d+/', $output, $found);
check('shares and first point', array_map(fn ($a, $b) => abs($a - $b) < 0.01, $found[0], $numbers), array_fill(0, 4, true));

$picture = OpenCL\NDArray::fromImage(imagecreatefrompng($out), channels: 3)->toBytes();
$near = fn (int $x, int $y) => implode(array_map(fn ($row) => substr($picture, 3 * (800 * $row + $x - 3), 21), range($y - 3, $y + 3)));
check('points without ink', array_filter($pixels, fn ($at) => trim($near($at[0], 800 - $at[1]), "\xff") === ''), []);
check('mostly white', substr_count($picture, "\xff") > 0.8 * strlen($picture), true);
?>
--EXPECT--
status: ok
shares and first point: ok
points without ink: ok
mostly white: ok
