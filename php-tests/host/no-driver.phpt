--TEST--
With no loader, arrays work, and what needs OpenCL C says what to install
--INI--
opencl.array_backend=auto
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
echo output_of(<<<'PHP'
    $gpu = Context::default();
    check('no device', [Device::all(), $gpu->device, isset($gpu->device), get_object_vars($gpu)], [[], null, false, ['device' => null, 'profiling' => false]]);
    $x = NDArray::from([3.5, 1.5, 2.5], context: $gpu);
    check('an array of that context', $x->sort()->cumsum()->to($gpu)->toArray(), [1.5, 4.0, 7.5]);
    check('much work', array_sum(array_map(fn () => NDArray::arange(1 << 22)->sin()->square()->mean()->round(3)->item(), range(1, 100))), 50.0);
    check('a profile', sides_of(fn () => FFT::fft($x)->eval()), ['host']);
    $path = scratch_folder() . '/large.npy';
    NDArray::arange(100_000)->save($path);
    $mapped = $gpu->remember('file', fn () => NDArray::load($path, map: true));
    check('a mapped file', [$mapped->sum()->item(), $gpu->forget('file')], [4_999_950_000, true]);
    $gpu->finish();
    foreach ([
        'build' => fn () => $gpu->build('kernel void f() {}'),
        'buffer' => fn () => $gpu->buffer(4),
        'toBuffer' => fn () => $x->toBuffer(),
        'map' => fn () => NDArray::map('x * 2', ['x' => $x]),
        'reduceWith' => fn () => $x->reduceWith('a + b'),
        'scanWith' => fn () => $x->scanWith('max(a, b)'),
    ] as $name => $call) {
        check_failure($name, $call, 'ocl-icd-libopencl1');
    }
    ini_set('opencl.array_backend', 'device');
    check_failure('a device that is asked for', fn () => NDArray::zeros([2]), 'ocl-icd-libopencl1');
    PHP, without_loader() + ['OPENCL_DEVICE' => null]);
?>
--EXPECT--
no device: ok
an array of that context: ok
much work: ok
a profile: ok
a mapped file: ok
build: ok
buffer: ok
toBuffer: ok
map: ok
reduceWith: ok
scanWith: ok
a device that is asked for: ok
