--TEST--
examples/digits.php gets 97% of the held-out digits right, and draws a loss that falls
--EXTENSIONS--
gd
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('the data of scikit-learn'); ?>
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
$out = scratch_folder() . '/loss.png';
[$status, $output] = run_php([__DIR__ . '/../../examples/digits.php', getenv('OPENCL_TEST_DIGITS'), $out]);
check('status', $status ? $output : 0, 0);
[$share, $count] = sscanf($output, '%f%% of %d');
check('held out', $count, 360);
check('right', $share >= 97 ? true : $share, true);

$chart = imagecreatefrompng($out);
$top = fn (int $x) => min(array_filter(range(0, 399), fn (int $y) => imagecolorat($chart, $x, $y) === 0x1f77b4));
check('the line starts high and ends low', [$top(51) < 100, $top(585) > 330], [true, true]);
?>
--EXPECT--
status: ok
held out: ok
right: ok
the line starts high and ends low: ok
