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
    $v->sumBy([0, 900000000001, 2])
    ($i * 900000000001)->bincount()
    $v->sumBy([0, -1, 2])
    $v->sumBy([0, 1, PHP_INT_MAX])
    $v->meanBy([0, 1])
    $v->maxBy($v / 4)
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
    $i[':0']->reduceWith('a + b')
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
--EXPECTF--
$v[[0, 3]]
  ValueError: index 3 is out of range for axis 0 of length 3
$v[[-4]]
  ValueError: index -4 is out of range for axis 0 of length 3
$v[$i + 1]
  ValueError: index 3 is out of range for axis 0 of length 3
$v[[PHP_INT_MIN]]
  ValueError: index -9223372036854775808 is out of range for axis 0 of length 3
$v[NDArray::full([1], 2 ** 32, DType::UInt64)]
  ValueError: index 4294967296 is out of range for axis 0 of length 3
$v[[0.5]]
  TypeError: indexing by an array is not defined for Float%d; the indices must be integers
$v[[true, false]]
  ValueError: a mask of shape [2] does not fit the first axes of [3]
$v['..., ...']
  ValueError: an index must not have ... more than once
$m->takeAlongAxis([[3], [0]])
  ValueError: index 3 is out of range for axis 1 of length 3
$m->takeAlongAxis([0])
  ValueError: Argument #1 ($indices) must fit the shape [2, 3] on all axes but 1, [1] given
$v->with([3], 0)
  ValueError: index 3 is out of range for axis 0 of length 3
$v->with(NDArray::arange(-4, 6), 0)
  ValueError: index -4 is out of range for axis 0 of length 3
$v->with([true, false, true], [1, 2, 3])
  ValueError: Argument #2 ($value) must fit the shape [2], [3] given
$v->addAt([0, 3], 1)
  ValueError: index 3 is out of range for axis 0 of length 3
$v->addAt([PHP_INT_MAX], 1)
  ValueError: index 9223372036854775807 is out of range for axis 0 of length 3
$i->addAt([0], 0.5)
  ValueError: Argument #2 ($values) must be a whole number between -9223372036854775808 and 9223372036854775807 for an array of Int64, 0.5 given
$v->sum()->nonzero()
  ValueError: the array must have an axis, but its shape is []
$v->sumBy([0, 1, 2], 2)
  ValueError: Argument #1 ($groups) must be less than $count (2), 2 given
$v->sumBy([0, 900000000001, 2])
  ValueError: Argument #1 ($groups) holds 900000000001, and the result has a place for each number up to that; number ids from 0 with uniqueInverse()
($i * 900000000001)->bincount()
  ValueError: the array holds 1800000000002, and the result has a place for each number up to that; number ids from 0 with uniqueInverse()
$v->sumBy([0, -1, 2])
  ValueError: Argument #1 ($groups) must hold no negative value
$v->sumBy([0, 1, PHP_INT_MAX])
  ValueError: Argument #1 ($groups) holds 9223372036854775807, and the result has a place for each number up to that; number ids from 0 with uniqueInverse()
$v->meanBy([0, 1])
  ValueError: Argument #1 ($groups) must be a list of 3 numbers, the shape [2] given
$v->maxBy($v / 4)
  ValueError: Argument #1 ($groups) must hold whole numbers, 0.25 given; number other keys with uniqueInverse(equalNan: true)
$v->minBy($i, -1)
  ValueError: Argument #2 ($count) must be greater than or equal to 0, -1 given
$i->bincount(weights: [1, 2])
  ValueError: Argument #2 ($weights) must have the shape [3], [2] given
$v->searchsorted(1, sorter: [0, 1, 3])
  ValueError: index 3 is out of range for axis 0 of length 3
$v->searchsorted(1, side: 'middle')
  ValueError: Argument #2 ($side) must be one of "left", "right"; "middle" given
$m->searchsorted(1)
  ValueError: the array must have one axis, but its shape is [2, 3]
$m->sum([0, -2])
  ValueError: Argument #1 ($axis) must name no axis twice, [0, -2] given
$m->sum([0, 2])
  ValueError: Argument #1 ($axis) must be between -2 and 1, 2 given
$m->sum(['0', []])
  TypeError: Argument #1 ($axis) [0] must be of type int, string given
NDArray::from([NAN])->argmin(skipNan: true)
  ValueError: there is no position to pick where all values are NaN
$v->quantile(1.5)
  ValueError: Argument #1 ($q) must be between 0 and 1, 1.5 given
$v->quantile(NAN)
  ValueError: Argument #1 ($q) must be between 0 and 1, NaN given
$v->histogram(0)
  ValueError: Argument #1 ($bins) must be between 1 and 16777216, 0 given
$v->histogram(range: [2, 1])
  ValueError: Argument #2 ($range) must be finite and rise, [2.0, 1.0] given
$v->histogram(range: [1])
  ValueError: Argument #2 ($range) must hold the least and the greatest value
$v->histogram([2, 1])
  ValueError: Argument #1 ($bins) must rise
NDArray::from([1, INF])->histogram()
  ValueError: Argument #2 ($range) must be given, since the values reach from 1.0 to inf
$m->cov([1, 2])
  ValueError: Argument #1 ($other) must hold 3 observations, 2 given
$m->squeeze(0)
  ValueError: Argument #1 ($axis) must have a length of 1, but axis 0 has 2
$m->expandDims(3)
  ValueError: Argument #1 ($axis) must be between -3 and 2, 3 given
$m->moveaxis([0, 1], 0)
  ValueError: Argument #2 ($destination) must name 2 axes as $source does, 1 given
$m->roll([1, 2, 3], [0, 1])
  ValueError: Argument #1 ($shift) must be one int or 2, 3 given
$v->tile(-1)
  ValueError: Argument #1 ($repetitions) must be greater than or equal to 0, -1 given
$v->tile(PHP_INT_MAX)
  ValueError: the result must have at most 281474976710656 elements, [18446744073709551615] given
$v->repeat([1, 2])
  ValueError: Argument #1 ($repeats) must be one count or 3, the shape [2] given
$v->repeat([1, -1, 1])
  ValueError: Argument #1 ($repeats) must hold no negative value
$v->repeat([1, PHP_INT_MAX, PHP_INT_MAX])
  ValueError: Argument #1 ($repeats) must not be as large as 9223372036854775807
$v->split(2)
  ValueError: Argument #1 ($sections) must divide the axis's length of 3, 2 given
$v->split(0)
  ValueError: Argument #1 ($sections) must divide the axis's length of 3, 0 given
$v->pad(-1)
  ValueError: Argument #1 ($padWidth) must be greater than or equal to 0, -1 given
$v->pad(PHP_INT_MAX)
  ValueError: the result must have at most 281474976710656 elements, [18446744073709551615] given
$v->pad(1, 'mirror')
  ValueError: Argument #2 ($mode) must be one of "constant", "edge", "reflect", "symmetric", "wrap"; "mirror" given
$v->slidingWindow(4)
  ValueError: Argument #1 ($windowShape) must be between 0 and 3, 4 given
$v->matrixTranspose()
  ValueError: the array must have 2 axes or more, but its shape is [3]
NDArray::meshgrid([$v], 'yx')
  ValueError: Argument #2 ($indexing) must be one of "xy", "ij"; "yx" given
NDArray::broadcastShapes([[2], [3]])
  ValueError: shapes [2] and [3] cannot be broadcast together
$z->lt($z)
  TypeError: lt() is not defined for Complex%d
$z->max()
  TypeError: max() is not defined for Complex%d
$z->astype(DType::Float32)
  TypeError: a cast to Float32 is not defined for Complex%d; use real(), imag() or abs()
$v->bitwiseLeftShift(1)
  TypeError: a bitwise operation is not defined for Float%d
DType::Int32->finfo()
  TypeError: finfo() is not defined for Int32; use iinfo()
DType::Float32->iinfo()
  TypeError: iinfo() is not defined for Float32
DType::Int32->isdtype('whole')
  ValueError: Argument #1 ($kind) must be a DType or one of "bool", "signed integer", "unsigned integer", "integral", "real floating", "complex floating", "numeric"; "whole" given
DType::resultType([])
  ValueError: Argument #1 ($arraysAndDtypes) must not be empty
$i[':0']->reduceWith('a + b')
  ValueError: Argument #2 ($initial) must be given for an empty axis
$v->scanWith('a; b')
  ValueError: Argument #1 ($expression) must be one expression, with no statement, comment, string, index or directive, "a; b" given
NDArray::einsum('ij,jk->ik', [$m, $m])
  ValueError: the axes labelled j have the lengths 3 and 2
NDArray::einsum('ij,jk->ik', [$m])
  ValueError: Argument #1 ($subscripts) must have one part for each array, of which there are 1, "ij,jk->ik" given
NDArray::einsum('ij->k', [$m])
  ValueError: Argument #1 ($subscripts) must give the result only the arrays' own labels, each once, and any "...", "ij->k" given
NDArray::einsum('ijk', [$m])
  ValueError: Argument #1 ($subscripts) must name the 2 axes of array 0, "ijk" given
NDArray::einsum('i1', [$m])
  ValueError: Argument #1 ($subscripts) must be letters and "..." with commas between, and then perhaps "->" and the result's, "i1" given
$m->tensordot($m, 1)
  ValueError: Argument #2 ($axes) must name axes of the same lengths, [3] and [2] given
$m->tensordot($m, 3)
  ValueError: Argument #2 ($axes) must name at most 2 axes of each array, 3 given
$m->vecdot([1, 2])
  ValueError: vectors of the lengths 3 and 2 cannot be multiplied
$m->cdist($singular)
  ValueError: the points of [2, 3] and [2, 2] have 3 and 2 coordinates
$m->cdist($m, 'chebyshev')
  ValueError: Argument #2 ($metric) must be one of "euclidean", "cosine", "manhattan"; "chebyshev" given
Linalg::solve($singular, $v[':2'])
  ValueError: the matrix is singular, or too near that for its type; lstsq() and pinv() take such a matrix
Linalg::inv(NDArray::stack([NDArray::eye(2), $singular]))
  ValueError: the matrix at [1] is singular, or too near that for its type; lstsq() and pinv() take such a matrix
Linalg::cholesky(-$singular)
  ValueError: the matrix is not positive definite
Linalg::solve($m, $v)
  ValueError: the matrix must be square, but its shape is [2, 3]
Linalg::solve(NDArray::eye(2), $v)
  ValueError: right-hand sides of shape [3] do not fit matrices of shape [2, 2]
Linalg::lstsq($m, $v)
  ValueError: right-hand sides of shape [3] do not fit matrices of shape [2, 3]
Linalg::det($v)
  ValueError: the array must have 2 axes or more, but its shape is [3]
Linalg::qr($m, mode: 'raw')
  ValueError: Argument #2 ($mode) must be one of "reduced", "complete"; "raw" given
Linalg::svd($m * NAN)
  ValueError: the matrix holds NaN or an infinity
Linalg::eigh($singular * INF)
  ValueError: the matrix holds NaN or an infinity
Linalg::eig($singular * NAN)
  ValueError: the matrix holds NaN or an infinity
Linalg::matrixNorm($m, ord: 3)
  ValueError: Argument #3 ($ord) must be "fro", "nuc", or 1, 2, INF or their negatives, 3 given
Linalg::cross($singular, $singular)
  ValueError: the vectors must have 3 coordinates, but have 2
Linalg::outer($m, $v)
  ValueError: both arrays must have one axis, but a shape is [2, 3]
FFT::fft($v, n: 0)
  ValueError: a transform must have a length of 1 or more
FFT::fft($v, n: PHP_INT_MAX)
  ValueError: the transform must have at most 281474976710656 elements, [9223372036854775807] given
FFT::fft($v, axis: 1)
  ValueError: Argument #3 ($axis) must be between -1 and 0, 1 given
FFT::fft($v, norm: 'both')
  ValueError: Argument #4 ($norm) must be one of "backward", "ortho", "forward"; "both" given
FFT::rfft($z)
  TypeError: a transform of real values is not defined for Complex%d; use real()
FFT::irfft($z[':1'])
  ValueError: a transform must have a length of 1 or more
FFT::fftn($m, s: [2], axes: [0, 1])
  ValueError: Argument #2 ($s) must hold a length for each of 2 axes, [2] given
FFT::fftfreq(0)
  ValueError: Argument #1 ($n) must be greater than 0
