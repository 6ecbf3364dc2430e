--TEST--
A gradient leaves nothing behind: not after many steps, an exception or a fiber, and attention holds no scores
--INI--
opencl.array_backend=host
--FILE--
<?php
require __DIR__ . '/../common.inc';

use OpenCL\{DType, NDArray, NN};

use function OpenCL\{grad, value_and_grad};

$x = NDArray::normal([8, 4], seed: 1);
$loss = value_and_grad(fn (NDArray $w) => NN::mseLoss($x->matmul($w)->tanh(), $x));
$w = NDArray::zeros([4, 4]);
for ($step = 0; $step < 100_000; $step++) {
    $w -= 0.01 * $loss($w)[1];
    $before = $step === 5000 ? resident_kilobytes() : $before ?? 0;
}
check('flat over 10^5 steps', resident_kilobytes() - $before < 2000, true);

// Each attempt has 16 MB on its tape when it ends.
$large = NDArray::ones([1 << 21])->eval();
$before = resident_kilobytes();
for ($attempt = 0; $attempt < 20; $attempt++) {
    failure_of(fn () => grad(fn ($a) => $a->exp()->eval() && throw new RuntimeException())($large));
    (new Fiber(fn () => grad(fn ($a) => $a->exp()->eval() && Fiber::suspend())($large)))->start();
}
check('exceptions and abandoned fibers', resident_kilobytes() - $before < 100_000, true);

$slopeAt = fn (float $place) => new Fiber(fn () => grad(function ($a) {
    $square = $a * $a;
    Fiber::suspend();
    return $square * $a;
})($place)->item());
$fibers = [$slopeAt(1.0), $slopeAt(2.0)];
array_map(fn (Fiber $fiber) => $fiber->start(), $fibers);
array_map(fn (Fiber $fiber) => $fiber->resume(), $fibers);
check('fibers that take turns', array_map(fn (Fiber $fiber) => $fiber->getReturn(), $fibers), [3.0, 12.0]);

$owner = new stdClass();
$owner->gradient = grad(fn () => $owner);
$weak = WeakReference::create($owner);
unset($owner);
gc_collect_cycles();
check('a cycle through the closure', $weak->get(), null);

// The scores would take 576 MB. With equal keys the weights are equal, and a value counts for the queries from it on.
$tokens = 12_000;
$q = NDArray::normal([$tokens, 4], dtype: DType::Float32, seed: 2);
$peak = fn () => (int) preg_replace('/.*VmHWM:\s*(\d+).*/s', '$1', file_get_contents('/proc/self/status'));
$before = $peak();
[$ofQueries, , $ofValues] = grad(fn ($q, $k, $v) => NN::attention($q, $k, $v, causal: true)->sum(), [0, 1, 2])($q, $q->onesLike(), $q);
$shares = (1 / NDArray::arange($tokens, 0, -1))->cumsum()->flip();
check('attention in blocks', [$ofValues[':, 0']->allclose($shares, 1e-3), $ofQueries->abs()->max()->item() < 1e-3], [true, true]);
check('its memory', $peak() - $before < 200_000, true);
?>
--EXPECT--
flat over 10^5 steps: ok
exceptions and abandoned fibers: ok
fibers that take turns: ok
a cycle through the closure: ok
attention in blocks: ok
its memory: ok
