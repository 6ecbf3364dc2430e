--TEST--
Reductions, views, gathers and joins fuse with what uses them
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/every_kernel.inc';
mt_srand(1);
$rows = array_chunk(whole_numbers(40 * 64, -4, 4), 64);
$x = NDArray::from($rows, device_float());
$expect = function (string $label, int $launches, callable $work, array $expected) {
    $counted = growth('kernels_launched', function () use ($work, &$result) {
        $result = $work()->reshape([-1])->toArray();
    });
    // A small element is held to the size of the others, since it may be the difference of two of them.
    $typical = min(1, array_sum(array_map(abs(...), $expected)) / count($expected));
    $errors = array_map(fn ($a, $b) => abs($a - $b) / max($typical, abs($b)), $result, $expected);
    check($label, [$counted, count($result), largest_error($errors) < 1e-5], [$launches, count($expected), true]);
};
$each = fn (callable $ofRow, array $rows) => array_merge(...array_map($ofRow, $rows));
$mean = fn (array $row) => array_sum($row) / count($row);
$std = fn (array $row) => sqrt($mean(array_map(fn ($v) => ($v - $mean($row)) ** 2, $row)));

$expect('softmax', 1, function () use ($x) {
    $e = ($x - $x->max(1, keepdims: true))->exp();
    return $e / $e->sum(1, keepdims: true);
}, $each(fn ($row) => array_map(fn ($v) => exp($v) / array_sum(array_map(exp(...), $row)), $row), $rows));
$expect(
    'layer norm',
    1,
    fn () => ($x - $x->mean(1, keepdims: true)) / $x->std(1, keepdims: true),
    $each(fn ($row) => array_map(fn ($v) => ($v - $mean($row)) / $std($row), $row), $rows),
);
$expect('std of columns', 1, fn () => $x->std(0), array_map($std, array_map(null, ...$rows)));
$twice = fn ($row) => array_map(fn ($v) => 2 * $v, $row);
$picks = NDArray::from([39, -40, 7]);
$expect('take', 1, fn () => ($x + $x)->take($picks, 0), $each($twice, [$rows[39], $rows[0], $rows[7]]));
check_failure('its bounds', fn () => ($x + $x)->take([40], 0), 'index 40 is out of range');
$expect('concat', 1, fn () => NDArray::concat([$x[':2'], $x['-1:']]) * 2, $each($twice, [$rows[0], $rows[1], $rows[39]]));
$expect('a whole power', 1, fn () => $x[0] ** 3, array_map(fn ($v) => $v ** 3, $rows[0]));
check('is no pow()', str_contains(Context::default()->profile(fn () => ($x[0] ** 3)->eval())[0]['source'], 'pow'), false);

// All of this would take 4 TB.
$huge = NDArray::arange(1 << 20, dtype: DType::Float32)->reshape([-1, 1]) + NDArray::ones([1 << 20], device_float());
$expect('a view of an expression', 1, fn () => ($huge * 2)['5:7, -1'], [12, 14]);

$shared = ($x->tanh() * $x->exp())->sin();
check('two results of one kernel', growth('kernels_launched', fn () => [$shared->sum(1)->eval(), $shared->eval()]), 1);

$weights = NDArray::normal([64, 64], dtype: device_float());
check('a residual and a norm after each product', growth('kernels_launched', function () use ($weights) {
    for ($h = $weights, $layer = 0; $layer < 6; $layer++) {
        $h = OpenCL\NN::layerNorm(OpenCL\NN::linear($h, $weights, $weights[0]) + $h, $weights[1]);
    }
    $h->eval();
}), 12);

$part = fn (int $number) => NDArray::full([1, 64], $number, DType::Float32);
for ($grid = NDArray::zeros([4096, 64], DType::Float32)->eval(), $row = 0; $row < 50; $row++) {
    $before = $row === 20 ? $grid : $before ?? null;
    $grid = $grid->with($row, $part($row));
}
check('with()', [$grid[':50, 3']->toArray(), $before['19:21, 0']->toArray()], [range(0.0, 49.0), [19.0, 0.0]]);
$names = array_column(Context::default()->profile(function () use (&$grid, $part) {
    $grid = $grid->with(7, $part(1))->eval();
    $grid = $grid->with(8, $part(1));
    $grid->eval();
}), 'launches', 'name');
check('copies only while the old values can be seen', $names['copy: Float32 [4096, 64]'], 1);

$profile = Context::default()->profile(function () use ($part, &$list) {
    for ($list = $part(0), $number = 1; $number < 500; $number++) {
        $list = NDArray::concat([$list, $part($number)]);
    }
});
$written = fn ($row) => $row['launches'] * (preg_match('/\[(\d+), 64\]/', $row['name'], $match) ? $match[1] : 1);
check('appends take linear time', array_sum(array_map($written, $profile)) < 5 * 500, true);
check('and give the list', $list[':, 63']->toArray(), range(0.0, 499.0));
?>
--EXPECT--
softmax: ok
layer norm: ok
std of columns: ok
take: ok
its bounds: ok
concat: ok
a whole power: ok
is no pow(): ok
a view of an expression: ok
two results of one kernel: ok
a residual and a norm after each product: ok
with(): ok
copies only while the old values can be seen: ok
appends take linear time: ok
and give the list: ok
