--TEST--
Long work is cut into short launches, and PHP's time limit ends it between two
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
// The devices differ a thousandfold, so the work grows until it is cut.
$launches = function (callable $work): array {
    $profile = Context::default()->profile(function () use ($work, &$result) {
        $result = $work()->eval();
    });
    return [max(array_column($profile, 'launches')), $result];
};
$n = 4000;
do {
    $n += intdiv($n, 2);
    $x = NDArray::arange($n, dtype: DType::Int32)->eval();
    [$count, $matches] = $launches(fn () => $x->reshape([-1, 1])->floorDiv($x + 1)->gt(0)->sum(1));
} while ($count < 2);
check('a reduction in several launches', $matches->equals($x), true);

[$status, $output] = run_php(['-d', 'hard_timeout=20', '-r', '
    $x = OpenCL\NDArray::uniform([100_000]);
    $slip = fn ($x) => ($x->reshape([-1, 1]) - $x)->sin()->atan2($x)->pow($x)->abs()->max(1)->max()->item();
    $slip($x[":100"]);
    set_time_limit(1);
    for ($turn = 0; $turn < 1000; $turn++) {
        $slip($x);
    }']);
check('a slip that would take minutes', [$status, str_contains($output, 'Maximum execution time')], [255, true]);
?>
--EXPECT--
a reduction in several launches: ok
a slip that would take minutes: ok
