--TEST--
No result has a narrow type that the script did not choose
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$wide = 'Float64';
// Each expression whose type is another, with that type.
$others = function (string $expected, array $expressions) {
    [$ints, $mask] = [NDArray::from([1, 2]), NDArray::from([true, false])];
    [$i32, $i16, $i8, $bytes, $f32, $f16] = array_map(fn ($name) => $ints->astype(DType::of($name)), ['Int32', 'Int16', 'Int8', 'UInt8', 'Float32', 'Float16']);
    $square = fn (NDArray $list) => $list->broadcastTo([2, 2]);
    $types = [];
    foreach ($expressions as $code) {
        $types[$code] = (eval("use OpenCL\{DType, FFT, Linalg, NDArray, NN}; return $code;"))->dtype->name;
    }
    return array_diff($types, [$expected]);
};
check('PHP\'s floats', $others($wide, [
    'NDArray::from([0.5])', 'NDArray::from([1, null])', 'NDArray::from((fn () => yield 0.5)())', 'NDArray::full([1], 0.5)', 'NDArray::arange(0.5, 2)',
    'NDArray::linspace(0, 1)', 'NDArray::zeros([1])', 'NDArray::ones([1])', 'NDArray::empty([1])', 'NDArray::eye(2)', 'FFT::fftfreq(4)',
    'Linalg::outer([0.5], [1])', 'FFT::fft([1, 2])->real()', 'NN::softmax([1, 2])', '$bytes->matmul([0.5, 0.5])',
]), []);
check('floats from integers and masks', $others($wide, [
    '$ints / 2', '$i32->sqrt()', '$ints + 0.5', '$mask * 0.5', '$mask->exp()', '$mask->where(0.5, 0)', '$bytes->mean()', '$mask->mean()', '$i16->std()',
    '$bytes->meanBy([0, 0])', '$i32->normalize()', 'Linalg::vectorNorm($i8)', '$ints->clip(0.5)', '$i32 + $f32', '$f16 * $ints', '$ints * [0.5, 1]',
    'NDArray::concat([$ints, $f32])', '$f32->matmul($i32)', 'NDArray::complex($ints, $ints)->imag()', 'FFT::rfft($i16)->real()',
    '$ints->median()', '$bytes->histogram(2)[1]', '$bytes->bincount(weights: [0.1, 0.2])', '$ints->astype(DType::UInt64) + $ints',
]), []);
check('a number or a list beside floats', $others('Float32', [
    '$f32 + 0.5', '$f32 * [1, 2]', '[0.5, 1] - $f32', '$f32->matmul([1, 2])', '$mask->where($f32, [1, 2])', '$f32->convolve([1, 1])',
    '$f32->clip([0, 1])', 'Linalg::outer([1, 2], $f32)', '$f32->with(0, 1)', '$f32->diff(prepend: [0])', '$f32 * $bytes', '$f32->take([0])',
]) + $others('Float16', ['$f16 * [0.5, 1]', '$f16 / 3', '$f16 + $i8']), []);
check('pixels and sound', $others('Float32', [
    '$bytes / 255', '$bytes->sqrt()', '$i16 * 0.5', '$bytes - [0.5, 1.5]', '$bytes / $i16', '$bytes / $mask', '$mask->where($bytes, 0.5)',
    'NN::interpolate($square($bytes), 3, "bilinear")', 'NDArray::uniform([1])', 'NDArray::normal([1])',
]), []);
check('a layer takes its weights\' type', $others('Float32', [
    'NN::linear(NDArray::from([0.5, 1]), $square($f32))', 'NN::linear([0.5, 1], $square($f32), NDArray::zeros([2]))', 'NN::linear($ints, $square($f32))',
    'NN::layerNorm($ints / 2, $f32)', 'NN::rmsNorm($f16, $f32)', 'NN::batchNorm($square($ints / 2), $f32, $f32)',
    'NN::conv2d(NDArray::ones([1, 2, 2]), $f32->reshape([1, 1, 1, 2]))',
]) + $others('Float16', ['NN::linear($f32, $square($f16))']), []);
check('products of short integers', $others('Int32', [
    '$i8->matmul($i8)', '$bytes->vecdot($i8)', '$bytes->tensordot($bytes, 1)', 'NDArray::einsum("i,i", [$i8, $i8])', '$bytes->convolve($bytes)',
    'Linalg::outer($i8, $i8)', 'NN::linear($i8, $square($i8))', '$i32->matmul($i8)',
]) + $others('Int64', ['$i16->matmul($i8)', 'Linalg::matrixPower($square($i8), 2)', 'NDArray::ones([40_000], DType::UInt8)->matmul(NDArray::ones([40_000], DType::UInt8))']), []);
check('ints beside UInt64', $others('UInt64', ['$ints->astype(DType::UInt64) + [1, 2]', '$ints->astype(DType::UInt64)->maximum([1, 2])']), []);
?>
--EXPECT--
PHP's floats: ok
floats from integers and masks: ok
a number or a list beside floats: ok
pixels and sound: ok
a layer takes its weights' type: ok
products of short integers: ok
ints beside UInt64: ok
