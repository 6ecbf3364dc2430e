--TEST--
The host multiplies BFloat16 weights by a vector of floats as PHP does, in any layout
--INI--
opencl.array_backend=host
--FILE--
<?php
require __DIR__ . '/../common.inc';

use OpenCL\{DType, NDArray};

// Small whole numbers are exact in BFloat16, and so are their sums in Float32.
$draw = fn (array $shape, DType $dtype) => NDArray::integers($shape, -9, 9, seed: $shape[0])->astype($dtype)->eval();
$dot = fn (array $a, array $b) => array_sum(array_map(fn ($x, $y) => $x * $y, $a, $b));

$wrong = [];
foreach ([[1, 1], [3, 31], [70, 32], [9, 577], [5, 4096], [3, 9001]] as [$rows, $columns]) {
    $vector = $draw([$columns], DType::Float32);
    $layouts = [
        'dense' => $draw([$rows, $columns], DType::BFloat16),
        'strided' => $draw([$rows, 2 * $columns + 1], DType::BFloat16)[':, 1::2'],
        'transposed' => $draw([$columns, $rows], DType::BFloat16)->transpose(),
        'one row for all' => $draw([$columns], DType::BFloat16)->broadcastTo([$rows, $columns]),
    ];
    foreach ($layouts as $layout => $weights) {
        $products = array_map(fn ($row) => $dot($row, $vector->toArray()), $weights->toArray());
        $squares = array_map(fn ($row) => $dot($row, $row), $weights->toArray());
        $isRight = $weights->matmul($vector)->toArray() == $products
            && $vector->matmul($weights->transpose())->toArray() == $products
            && ($weights->astype(DType::Float32) ** 2)->sum(1)->toArray() == $squares;
        $isRight || $wrong[] = "$layout $rows × $columns";
    }
}
check('products', $wrong, []);

$special = NDArray::from([[INF, ...array_fill(0, 39, 1.0)], [...array_fill(0, 39, 1.0), NAN]], DType::BFloat16);
echo $special->matmul(NDArray::ones([40], DType::Float32)), "\n";
?>
--EXPECT--
products: ok
[inf nan]
