--TEST--
An element's result does not depend on its neighbours, however large those are
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/arrays.inc';
mt_srand(1);
$odd = [0.0, INF, NAN, 1e300, -1e300, 1e-310, 3e38, 1e22];
$draw = fn () => mt_rand(0, 9) ? (mt_rand(0, 1) ? mt_rand(1, 9) : mt_rand(1, 9999) / 1000) : $odd[mt_rand(0, 7)];
$functions = ['sin' => sin(...), 'cos' => cos(...), 'tan' => tan(...), 'pow' => pow(...), 'mod' => fmod(...)];
foreach ([DType::Float32, DType::Float64] as $dtype) {
    [$a, $b] = [NDArray::from(array_map($draw, range(1, 2000)), $dtype), NDArray::from(array_map($draw, range(1, 2000)), $dtype)];
    foreach ($functions as $name => $function) {
        $operands = in_array($name, ['pow', 'mod']) ? [$a, $b] : [$a];
        $isWrong = fn ($actual, ...$given) => min($given) > 1e-4 && max($given) < 10 && !is_nan(array_sum($given))
            && !(abs($actual - $function(...$given)) <= 1e-5 * abs($function(...$given)));
        $lists = array_map(fn ($array) => $array->toArray(), [$a->$name(...array_slice($operands, 1)), ...$operands]);
        check($name, array_sum(array_map($isWrong, ...$lists)), 0);
    }
}
?>
--EXPECT--
sin: ok
cos: ok
tan: ok
pow: ok
mod: ok
sin: ok
cos: ok
tan: ok
pow: ok
mod: ok
