--TEST--
Bad input to the standard's functions is refused, with a message that says what is allowed
--FILE--
<?php
use OpenCL\{DType, FFT, Linalg, NDArray};
require __DIR__ . '/standard.inc';
$v = NDArray::from([1.0, 2.0, 3.0]);
$m = NDArray::from([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
$i = NDArray::from([0, 1, 2]);
$z = NDArray::complex($v, $v);
$singular = NDArray::from([[1.0, 2.0], [2.0, 4.0]]);
$calls = <<<'CALLS'
    $v[[0, 3]]
    $v[[-4]]
    $v[$i + 1]
    $v[[PHP_INT_MIN]]
    $v[NDArray::full([1], 2 ** 32, DType::UInt64)]
    $v[[0.5]]
    $v[[true, false]]
    $v['..., ...']
    $m->takeAlongAxis([[3], [0]])
    $m->takeAlongAxis([0])
    $v->with([3], 0)
    $v->with(NDArray::arange(-4, 6), 0)
    $v->with([true, false, true], [1, 2, 3])
    $v->addAt([0, 3], 1)
    $v->addAt([PHP_INT_MAX], 1)
    $i->addAt([0], 0.5)
    $v->sum()->nonzero()
    $v->sumBy([0, 1, 2], 2)
    $v->sumBy([0, -1, 2])
    $v->sumBy([0, 1, PHP_INT_MAX])
    $v->meanBy([0, 1])
    $v->maxBy($v)
    $v->minBy($i, -1)
    $i->bincount(weights: [1, 2])
    $v->searchsorted(1, sorter: [0, 1, 3])
    $v->searchsorted(1, side: 'middle')
    $m->searchsorted(1)
    $m->sum([0, -2])
    $m->sum([0, 2])
    $m->sum(['0', []])
    NDArray::from([NAN])->argmin(skipNan: true)
    $v->quantile(1.5)
    $v->quantile(NAN)
    $v->histogram(0)
    $v->histogram(range: [2, 1])
    $v->histogram(range: [1])
    $v->histogram([2, 1])
    NDArray::from([1, INF])->histogram()
    $m->cov([1, 2])
    $m->squeeze(0)
    $m->expandDims(3)
    $m->moveaxis([0, 1], 0)
    $m->roll([1, 2, 3], [0, 1])
    $v->tile(-1)
    $v->tile(PHP_INT_MAX)
    $v->repeat([1, 2])
    $v->repeat([1, -1, 1])
    $v->repeat([1, PHP_INT_MAX, PHP_INT_MAX])
    $v->split(2)
    $v->split(0)
    $v->pad(-1)
    $v->pad(PHP_INT_MAX)
    $v->pad(1, 'mirror')
    $v->slidingWindow(4)
    $v->matrixTranspose()
    NDArray::meshgrid([$v], 'yx')
    NDArray::broadcastShapes([[2], [3]])
    $z->lt($z)
    $z->max()
    $z->astype(DType::Float32)
    $v->bitwiseLeftShift(1)
    DType::Int32->finfo()
    DType::Float32->iinfo()
    DType::Int32->isdtype('whole')
    DType::resultType([])
    $v[':0']->reduceWith('a + b')
    $v->scanWith('a; b')
    NDArray::einsum('ij,jk->ik', [$m, $m])
    NDArray::einsum('ij,jk->ik', [$m])
    NDArray::einsum('ij->k', [$m])
    NDArray::einsum('ijk', [$m])
    NDArray::einsum('i1', [$m])
    $m->tensordot($m, 1)
    $m->tensordot($m, 3)
    $m->vecdot([1, 2])
    $m->cdist($singular)
    $m->cdist($m, 'chebyshev')
    Linalg::solve($singular, $v[':2'])
    Linalg::inv(NDArray::stack([NDArray::eye(2), $singular]))
    Linalg::cholesky(-$singular)
    Linalg::solve($m, $v)
    Linalg::solve(NDArray::eye(2), $v)
    Linalg::lstsq($m, $v)
    Linalg::det($v)
    Linalg::qr($m, mode: 'raw')
    Linalg::svd($m * NAN)
    Linalg::eigh($singular * INF)
    Linalg::eig($singular * NAN)
    Linalg::matrixNorm($m, ord: 3)
    Linalg::cross($singular, $singular)
    Linalg::outer($m, $v)
    FFT::fft($v, n: 0)
    FFT::fft($v, n: PHP_INT_MAX)
    FFT::fft($v, axis: 1)
    FFT::fft($v, norm: 'both')
    FFT::rfft($z)
    FFT::irfft($z[':1'])
    FFT::fftn($m, s: [2], axes: [0, 1])
    FFT::fftfreq(0)
    CALLS;
foreach (explode("\n", $calls) as $call) {
    $run = eval("use OpenCL\\{DType, FFT, Linalg, NDArray}; return function () use (\$v, \$m, \$i, \$z, \$singular) {
        return $call;
    };");
    echo $call, "\n  ", preg_replace('/OpenCL\\\\\w+::\w+\(\): /', '', failure_of($run)), "\n";
}
?>
--EXPECT--
