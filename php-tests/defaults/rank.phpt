--TEST--
lstsq(), pinv() and matrixRank() agree on the rank
--FILE--
<?php
use OpenCL\{Linalg, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
// Its diagonal is all ones, and yet its smallest singular value is about 2^-300.
$triangle = 2 * NDArray::eye(300) - NDArray::ones([300, 300])->triu();
check('a triangle that hides its rank', round(Linalg::lstsq($triangle, NDArray::ones([300]))->abs()->max()->item(), 3),
    (float) numpy('print(round(abs(np.linalg.lstsq(2 * np.eye(300) - np.triu(np.ones((300, 300))), np.ones(300))[0]).max(), 3))'));
$two = NDArray::normal([5000, 2], seed: 1);
$three = NDArray::concat([$two, $two->sum(1, keepdims: true)], 1);
$target = $two->matmul([1, 2]) + NDArray::normal([5000], std: 0.1, seed: 2);
// The shortest weights with w0 + w2 = 1 and w1 + w2 = 2.
$agree = fn (NDArray $weights) => [$weights->allclose([0, 1, 1], atol: 0.01), $weights->allclose(Linalg::pinv($three)->matmul($target), atol: 1e-4)];
check('a column that is the sum of two', [$agree(Linalg::lstsq($three, $target)), Linalg::matrixRank($three)->item()], [[true, true], 2]);
check('with a wider target', $agree(Linalg::lstsq($three, NDArray::from($target->toArray()))), [true, true]);
$full = NDArray::eye(300) * 3 + NDArray::uniform([300, 300], -0.05, 0.05, seed: 3);
check('a large matrix of full rank', Linalg::lstsq($full, $full->sum(1))->allclose(1, 1e-4), true);
?>
--EXPECT--
a triangle that hides its rank: ok
a column that is the sum of two: ok
with a wider target: ok
a large matrix of full rank: ok
