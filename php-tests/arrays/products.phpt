--TEST--
Products are accurate, take the type that is asked for, and refuse what has no answer
--FILE--
<?php
use OpenCL\{Context, DType, NDArray, NN};
require __DIR__ . '/products.inc';
$k = 2 ** 24 + 1024;
$ones = NDArray::ones([2 * $k], DType::Int8)->eval()->astype(DType::Float32)->reshape([2, $k]);
check('a depth past 2^24', $ones->matmul($ones->transpose())->toArray(), [[1.0 * $k, 1.0 * $k], [1.0 * $k, 1.0 * $k]]);

[$a, $b] = [NDArray::normal([33, 1031], seed: 1), NDArray::normal([1031, 17], seed: 2)];
foreach ([DType::Float32, DType::Float16, DType::BFloat16] as $dtype) {
    [$x, $y] = [$a->astype($dtype)->eval(), $b->astype($dtype)->eval()];
    $dot = fn ($row, $column) => array_sum(array_map(fn ($p, $q) => $p * $q, $row, $column));
    $columns = $y->transpose()->toArray();
    $exact = array_map(fn ($row) => array_map(fn ($column) => $dot($row, $column), $columns), $x->toArray());
    $error = ($x->matmul($y, DType::Float32) - $exact)->abs()->max()->item();
    check("$dtype->name adds up as Float32", [$error < 1e-3, $x->matmul($y)->dtype], [true, $dtype]);
}
check('fast', ($a->matmul($b, fast: true) - $a->matmul($b))->abs()->max()->item() < 0.1, true);

$bytes = NDArray::full([20, 1100], -128, DType::Int8)->eval();
check('Int8 as Int32', $bytes->matmul($bytes->transpose(), DType::Int32)['19, 3']->item(), 1100 * 128 * 128);
$bytes = NDArray::full([20, 383], 255, DType::UInt8)->eval();
check('UInt8 as Int64', $bytes->matmul($bytes->transpose(), DType::Int64)->min()->item(), 383 * 255 * 255);
check('UInt8 widens', $bytes->matmul($bytes->transpose())->min()->item(), 383 * 255 * 255);
check('Bool', NDArray::eye(20)->astype(DType::Bool)->matmul(NDArray::ones([20, 20], DType::Bool))->all()->item(), true);
$nan = made([40, 40])->with('3, 39', NAN)->eval();
check('what lies past the depth does not count', $nan[':, :39']->matmul($nan[':39, :20'])->isnan()->any()->item(), false);
check('nothing to add up', NDArray::ones([2, 0])->matmul(NDArray::ones([0, 1]))->toArray(), [[0.0], [0.0]]);
echo failure_of(fn () => $a->matmul($b, DType::Int32)), "\n";
?>
--EXPECTF--
a depth past 2^24: ok
Float32 adds up as Float32: ok
Float16 adds up as Float32: ok
BFloat16 adds up as Float32: ok
fast: ok
Int8 as Int32: ok
UInt8 as Int64: ok
UInt8 widens: ok
Bool: ok
what lies past the depth does not count: ok
nothing to add up: ok
%sArgument #2 ($dtype) must be able to hold a product of Float32, Int32 given
