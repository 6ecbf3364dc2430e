--TEST--
Work runs on the host until the device has paid for itself, or a script says where
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=auto
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
$gpu = Context::default();
$small = NDArray::from([1, 2, 3], DType::Float32);
$pinned = NDArray::from([4, 5, 6], DType::Float32, context: $gpu);
check('with a context', sides_of(fn () => ($pinned * 2)->eval()), ['device']);
check('with one such operand', sides_of(fn () => check('mixed', (($small + $pinned) * 2)->toArray(), [10.0, 14.0, 18.0])), ['device']);
check('moved there', sides_of(fn () => ($small->to($gpu) * 2)->eval()), ['device']);
check('all of one context', [$pinned->context(), ($small + $pinned)->context()], [$gpu, $gpu]);
check('without', sides_of(fn () => ($small * 2)->eval()), ['host']);

$x = NDArray::uniform([1 << 19], seed: 1, dtype: DType::Float32)->eval();
$heavy = fn (NDArray $x) => (($x->sin() + 2)->log() * $x->cos()->exp() + $x->tanh()->atan())->eval();
check('the first time', sides_of(fn () => $heavy($x)), ['host']);
$first = $heavy($x);
for ($turns = 0; $turns < 5000 && sides_of(fn () => $heavy($x)) === ['host']; $turns++);
check('after many times', [sides_of(fn () => $heavy($x)), sides_of(fn () => $heavy($x))], [['device'], ['device']]);
check('the same values', $heavy($x)->allclose($first, rtol: 1e-5), true);
check('a new kernel is not waited for', growth('programs_built', fn () => $heavy($x['::3']->reshape([-1, 1]) * [1, 2])), 0);

ini_set('opencl.array_backend', 'host');
check('the setting host', sides_of(fn () => ($pinned * 2 + $heavy($x)[0])->eval()), ['host']);
check_failure('bars expressions', fn () => NDArray::map('x', ['x' => $small]), 'opencl.array_backend is host');
ini_set('opencl.array_backend', 'device');
check('the setting device', sides_of(fn () => ($small * 2)->eval()), ['device']);
check('no other value', ini_set('opencl.array_backend', 'gpu'), false);
?>
--EXPECT--
with a context: ok
mixed: ok
with one such operand: ok
moved there: ok
all of one context: ok
without: ok
the first time: ok
after many times: ok
the same values: ok
a new kernel is not waited for: ok
the setting host: ok
bars expressions: ok
the setting device: ok
no other value: ok
