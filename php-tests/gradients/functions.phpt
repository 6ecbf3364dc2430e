--TEST--
grad(), value_and_grad() and vjp() take nested arrays, follow a script's control flow, and name what they refuse
--FILE--
<?php
require __DIR__ . '/../common.inc';

use OpenCL\{Context, DType, Linalg, NDArray, NN};

use function OpenCL\{grad, value_and_grad, vjp};

function plain(mixed $value): mixed
{
    return is_array($value) ? array_map(plain(...), $value) : ($value instanceof NDArray ? $value->toArray() : $value);
}

$x = NDArray::from([1.0, 2.0, 3.0]);
$cube = fn (NDArray $x) => ($x ** 3)->sum();
check('a closure', grad($cube) instanceof Closure, true);
check('a gradient', plain(grad($cube)($x)), [3.0, 12.0, 27.0]);
check('of a number, three times', plain([grad($cube)(2), grad(grad($cube))(2.0), grad(grad(grad($cube)))(2.0)]), [12.0, 12.0, 6.0]);
$nested = fn (string $label, array $p) => [($p['w'] * $p['more'][0])->sum(), $label];
$parameters = ['w' => $x, 'bias' => null, 'more' => [2.0, $x]];
$gradients = ['w' => [2.0, 2.0, 2.0], 'bias' => null, 'more' => [6.0, [0.0, 0.0, 0.0]]];
check('nested, with more results', plain(value_and_grad($nested, 1)('note', $parameters)), [[12.0, 'note'], $gradients]);
check('two arguments that are one array', plain(grad(fn ($a, $b) => ($a * $b * $b)->sum(), [1, 0])($x, $x)), [[2.0, 8.0, 18.0], [1.0, 4.0, 9.0]]);
check('a captured array is a constant', plain(grad(fn ($a) => ($a * $x)->sum())($x)), [1.0, 2.0, 3.0]);
check('stopGradient', plain(grad(fn ($a) => ($a * $a->stopGradient())->sum())($x)), [1.0, 2.0, 3.0]);
check('stopGradient of a reshape', plain(grad(fn ($a) => (($a + $a[':, None'])->reshape([9])->stopGradient() * 2)->sum())($x)), [0.0, 0.0, 0.0]);
check('vjp', plain(vjp(fn ($a, $b) => [$a * $b, $b], [$x, 2.0], [$x, 10])), [[[2.0, 4.0, 6.0], 2.0], [[2.0, 4.0, 6.0], 24.0]]);
check('the type stays', array_map(fn ($type) => grad($cube)($x->astype($type))->dtype, $types = [DType::Float32, DType::Float16]), $types);
check('rows in a list, and in a loop', plain(grad(function ($a) {
    foreach ($a as $element) {
        $rows[] = $element * $element;
    }
    return NDArray::from($rows)->sum();
})($x)), [2.0, 4.0, 6.0]);
check('if, while and item()', plain(grad(function ($a) {
    while ($a->sum()->item() < 40) {
        $a = ($a * 2)->eval();
    }
    return $a->sum();
})($x)), [8.0, 8.0, 8.0]);
check('a long chain', plain(grad(function ($a) {
    for ($step = 0; $step < 20_000; $step++) {
        $a = $a * 1.0 + 1;
    }
    return $a->sum();
})($x)), [1.0, 1.0, 1.0]);
check('a complex array that was read', plain(grad(function ($a) {
    ($z = NDArray::complex($a, $a * 2))->toArray();
    return $z->imag()->sum();
})($x)), [2.0, 2.0, 2.0]);

// PyTorch gives the same at these corners.
$ties = NDArray::from([0.0, 0.0, -1.0]);
check('relu at 0', plain(grad(fn ($a) => NN::relu($a)->sum())($ties)), [0.0, 0.0, 0.0]);
check('tied maxima', plain(grad(fn ($a) => $a->max())($ties)), [0.5, 0.5, 0.0]);
check('a product with a zero', plain(grad(fn ($a) => $a->prod())($x - 1)), [2.0, 0.0, 0.0]);
check('the norm of zeros', plain(grad(fn ($a) => Linalg::vectorNorm($a))($x * 0)), [0.0, 0.0, 0.0]);
check('equal values, with NaN skipped', plain(grad(fn ($a) => $a->std(skipNan: true))($x * 0)->abs()), [0.0, 0.0, 0.0]);
check('the norm of huge values', grad(fn ($a) => Linalg::vectorNorm($a))(NDArray::from([3e200, 4e200]))->allclose([0.6, 0.8]), true);
$halves = NDArray::from([300, 400], DType::Float16);
check('many short floats', [
    grad(fn ($a) => $a->tile(50_000)->std())($halves)->allclose([-0.5, 0.5], 0.01),
    grad(fn ($a) => $a->tile(70_000)->max())($halves)->allclose([0, 1], 0.01),
    grad(fn ($a) => NDArray::stack(array_map(fn () => $a * 1, range(1, 3000)))->astype(DType::Float32)->sum())($halves)->toArray(),
], [true, true, [3000.0, 3000.0]]);
$keyed = fn (array $cotangents) => plain(vjp(fn ($a) => ['two' => $a * 2, 'ten' => $a * 10], [1.0], $cotangents)[1]);
check('cotangents by key and in order', [$keyed(['ten' => 1.0, 'two' => 0.0]), $keyed([1.0, 0.0])], [[10.0], [2.0]]);
check_failure('a wrong key', fn () => $keyed(['ten' => 1.0, 'one' => 0.0]), "must have the keys of the function's result");
$large = NDArray::from([1e30, -1e30, 0], DType::Float32);
check('large logits', plain([
    grad(fn ($a) => NN::crossEntropy($a, 1))($large),
    grad(fn ($a) => NN::softmax($a)[0])($large)->abs(),
    grad(fn ($a) => $a->logaddexp(0)->sum())($large),
    grad(fn ($a) => NN::binaryCrossEntropyWithLogits($a, [0, 1, 1], 'sum'))($large),
]), [[1.0, -1.0, 0.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.5], [1.0, -1.0, -0.5]]);
$dropped = NN::dropout($ones = NDArray::ones([10_000]), 0.2, seed: 1);
check('dropout', [$dropped->uniqueValues()->toArray(), abs($dropped->mean()->item() - 1) < 0.02], [[0.0, 1.25], true]);
check('its gradient', grad(fn ($a) => NN::dropout($a, 0.2, seed: 1)->sum())($ones)->equals($dropped), true);

// Large arrays are written to by other means than small ones.
$table = NDArray::ones([20_000, 2]);
$weights = NDArray::arange(20_000.0)[':, None'];
foreach ([20, 600] as $count) {
    $places = NDArray::arange($count)->floorDiv(2)->mul(7);
    $rows = NDArray::ones([$count, 2]);
    [$ofTable, $ofRows] = grad(fn ($a, $b) => ($a->with($places, $b) * $weights)->sum(), [0, 1])($table, $rows);
    check("$count rows written", plain([$ofTable['6:9, 0'], $ofRows[':4, 0']]), [[6.0, 0.0, 8.0], [0.0, 0.0, 0.0, 7.0]]);
    [$ofTable, $ofRows] = grad(fn ($a, $b) => ($a->addAt($places, $b) * $weights)->sum(), [0, 1])($table, $rows);
    check("$count rows added", plain([$ofTable['6:9, 0'], $ofRows[':4, 0']]), [[6.0, 7.0, 8.0], [0.0, 0.0, 7.0, 7.0]]);
}

$matrix = NDArray::from([[2.0, 1.0], [1.0, 3.0]]);
$lacking = [
    'lstsq() are built too,' => fn ($a) => Linalg::svdvals($a),
    'toBytes()' => fn ($a) => NDArray::fromBytes($a->toBytes(), $a->dtype),
    'serialize()' => fn ($a) => unserialize(serialize($a)),
    'the fraction of a quantile' => fn ($a) => $x->quantile($a[0][1] / 2),
    'remember()' => fn ($a) => Context::default()->remember('traced', fn () => $a * $a),
    'saving to a file' => fn ($a) => $a->save('php://memory'),
    'histogram()' => fn ($a) => $a->histogram()[1],
    'qr()' => fn ($a) => Linalg::qr($a)[1],
    'eigh()' => fn ($a) => Linalg::eigvalsh($a),
    'fft()' => fn ($a) => OpenCL\FFT::fft($a)->abs(),
    'exp() of complex values' => fn ($a) => NDArray::complex($a, $a)->exp()->real(),
    'unlike one in stack(),' => fn ($a) => NDArray::from([[$a[0][0], $a[1][1]]]),
];
foreach ($lacking as $name => $function) {
    check_failure($name, fn () => grad(fn ($a) => $function($a)->sum())($matrix), "$name has no gradient");
}
check('an svd that the loss does not use', plain(grad(fn ($a) => [$a->sum(), Linalg::svdvals($a)])($matrix)[0]), [1.0, 1.0]);
show_failure(fn () => grad($cube)(NDArray::from([1, 2])));
show_failure(fn () => grad(fn ($p) => $p)(['w' => 'text']));
show_failure(fn () => grad(fn ($a) => $a)($x));
show_failure(fn () => grad(fn ($a) => $a->sum()->item())($x));
show_failure(fn () => grad(fn ($a) => $a->argmax())($x));
show_failure(fn () => grad($cube, 1)($x));
show_failure(fn () => grad($cube, [0, 0]));
show_failure(fn () => grad($cube)(x: $x));
show_failure(fn () => vjp(fn ($a) => $a, [$x], [1.0]));
show_failure(fn () => vjp(fn ($a) => $a, [$x], []));
show_failure(fn () => NN::mseLoss($x[':, None'], $x));
show_failure(fn () => NN::crossEntropy($matrix, [0, 2]));
show_failure(fn () => NN::crossEntropy($matrix, [0, -1]));
$cycle = [$x];
$cycle[] = &$cycle;
check_failure('a cycle', fn () => grad($cube)($cycle), 'must not nest deeper');
?>
--EXPECT--
a closure: ok
a gradient: ok
of a number, three times: ok
nested, with more results: ok
two arguments that are one array: ok
a captured array is a constant: ok
stopGradient: ok
stopGradient of a reshape: ok
vjp: ok
the type stays: ok
rows in a list, and in a loop: ok
if, while and item(): ok
a long chain: ok
a complex array that was read: ok
relu at 0: ok
tied maxima: ok
a product with a zero: ok
the norm of zeros: ok
equal values, with NaN skipped: ok
the norm of huge values: ok
many short floats: ok
cotangents by key and in order: ok
a wrong key: ok
large logits: ok
dropout: ok
its gradient: ok
20 rows written: ok
20 rows added: ok
600 rows written: ok
600 rows added: ok
lstsq() are built too,: ok
toBytes(): ok
serialize(): ok
the fraction of a quantile: ok
remember(): ok
saving to a file: ok
histogram(): ok
qr(): ok
eigh(): ok
fft(): ok
exp() of complex values: ok
unlike one in stack(),: ok
an svd that the loss does not use: ok
ValueError: OpenCL\Gradient::__invoke(): the argument at position 0 must hold real floats to have a gradient, Int64 given; use astype()
TypeError: OpenCL\Gradient::__invoke(): the argument at position 0 ["w"] must be of type OpenCL\NDArray|array|float|null, string given
ValueError: OpenCL\Gradient::__invoke(): the function must return a loss of one element, and its shape is [3]; use sum(), mean() or vjp()
TypeError: OpenCL\Gradient::__invoke(): the function must return its loss as an OpenCL\NDArray, float returned; a PHP number has no gradient
ValueError: OpenCL\Gradient::__invoke(): only a result of real floats has a gradient, and this one is Int64
ValueError: OpenCL\Gradient::__invoke(): the gradient is for the argument at position 1, which is not given
ValueError: OpenCL\grad(): Argument #2 ($argnums) must name one argument or more, and none twice
Error: OpenCL\Gradient::__invoke() does not take named arguments
ValueError: OpenCL\vjp(): Argument #3 ($cotangents) must have the shape of its output, [3], [] given
ValueError: OpenCL\vjp(): Argument #3 ($cotangents) must hold an array for each of the 1 outputs, 0 given
ValueError: OpenCL\NN::mseLoss(): Argument #2 ($targets) must have the shape [3, 1], [3] given
ValueError: OpenCL\NN::crossEntropy(): Argument #2 ($targets) must be integers from 0 to 1, 0 to 2 given
ValueError: OpenCL\NN::crossEntropy(): Argument #2 ($targets) must be integers from 0 to 1, -1 to 0 given
a cycle: ok
