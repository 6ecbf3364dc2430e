--TEST--
Functions of floats are within their stated errors
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
/** The largest error, in units in the last place of a float32. */
function worst(NDArray $actual, array $exact): float
{
    $error = fn ($a, $b) => abs($a - $b) / 2 ** (max(floor(log(abs($b) ?: 1e-45, 2)), -126) - 23);
    return largest_error(array_map($error, $actual->toArray(), $exact));
}
$x = NDArray::concat([NDArray::linspace(-5, 5, 2001), NDArray::linspace(-3e4, 3e4, 2001), NDArray::from([1e-20, M_PI])])->astype(DType::Float32);
$values = $x->toArray();
$erf = numpy('import json, math; print([math.erf(x) for x in json.loads(sys.argv[1])])', json_encode($values));
// OpenCL's own bounds are 16 for erf() and pow(), and 4 for sin() and cos().
$isOurs = Context::default()->device->platformName === 'Portable Computing Language';
check('erf', worst($x->erf(), json_decode($erf)) <= ($isOurs ? 2 : 16), true);
check('erf in map()', worst(NDArray::map('erf(x)', ['x' => $x]), json_decode($erf)) <= ($isOurs ? 2 : 16), true);
check('erf at the ends', json_encode(NDArray::from([-INF, -0.0, INF])->erf()->toArray(), JSON_PRESERVE_ZERO_FRACTION), '[-1.0,-0.0,1.0]');
check('erf of NaN', is_nan(NDArray::from([NAN])->erf()->item()), true);
check('sin', worst($x->sin(), array_map(sin(...), $values)) <= ($isOurs ? 2 : 4), true);
check('cos', worst($x->cos(), array_map(cos(...), $values)) <= ($isOurs ? 2 : 4), true);
$base = NDArray::linspace(0.01, 20, 1000)->astype(DType::Float32)->eval();
foreach ([-1, 15, -2.5, 0.3] as $power) {
    check("** $power", worst($base ** $power, array_map(fn ($v) => $v ** unpack('g', pack('g', $power))[1], $base->toArray())) <= 16, true);
}

$draws = NDArray::normal([200_000])->toArray();
$share = fn (float $width) => count(array_filter($draws, fn ($v) => abs($v) < $width)) / 200_000;
$lagged = array_sum(array_map(fn ($a, $b) => $a * $b, array_slice($draws, 1), array_slice($draws, 0, -1))) / 200_000;
// Each bound is some seven standard errors.
check('normal() with no seed', [abs($share(1) - 0.6827) < 0.008, abs($share(3) - 0.9973) < 0.001, abs($lagged) < 0.016], [true, true, true]);
?>
--EXPECT--
erf: ok
erf in map(): ok
erf at the ends: ok
erf of NaN: ok
sin: ok
cos: ok
** -1: ok
** 15: ok
** -2.5: ok
** 0.3: ok
normal() with no seed: ok
