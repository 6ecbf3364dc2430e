--TEST--
The FFT's tables outlive a request
--FILE--
<?php
require __DIR__ . '/worker.inc';
$server = new Worker\BuiltInServer(['fft' => <<<'PHP'
    ini_set('opencl.array_backend', 'device');
    $before = cl_stats()['kernels_launched'];
    $largest = OpenCL\FFT::fft(OpenCL\NDArray::ones([101], OpenCL\DType::Float32))->abs()->max()->item();
    echo json_encode([round($largest), cl_stats()['kernels_launched'] - $before]);
    PHP]);
[$first, $second] = [json_decode($server->get('fft')), json_decode($server->get('fft'))];
// A prime length needs the spectrum of a chirp, which takes launches of its own.
check('the same answer from fewer launches', [$first[0], $second[0], $second[1] < $first[1]], [101, 101, true]);
?>
--EXPECT--
the same answer from fewer launches: ok
