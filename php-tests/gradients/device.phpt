--TEST--
A script's own OpenCL C has no gradient, and a copy to another context has
--FILE--
<?php
require __DIR__ . '/../common.inc';

use OpenCL\{Context, NDArray};

use function OpenCL\grad;

$context = Context::default();
$x = NDArray::from([1.0, 2.0, 3.0], OpenCL\DType::Float32);
$kernel = $context->build('kernel void look(global const float *x) {}')->kernel('look');
$lacking = [
    'map()' => fn ($a) => NDArray::map('a * a', ['a' => $a]),
    'scanWith()' => fn ($a) => $a->scanWith('a + b + 1'),
    'reduceWith()' => fn ($a) => $a->reduceWith('a + b + 1'),
    'toBuffer()' => fn ($a) => NDArray::fromBuffer($a->toBuffer()),
    'a kernel' => fn ($a) => $kernel->run([$a], 3),
];
foreach ($lacking as $name => $function) {
    check_failure($name, fn () => grad(fn ($a) => $function($a)->sum())($x), "$name has no gradient");
}
$gradient = grad(fn ($a) => $a->to(new Context($context->device))->square()->sum())($x);
check('another context', [$gradient->toArray(), $gradient->context() === $context], [[2.0, 4.0, 6.0], true]);
?>
--EXPECT--
map(): ok
scanWith(): ok
reduceWith(): ok
toBuffer(): ok
a kernel: ok
another context: ok
