--TEST--
A kernel that the driver will not build or launch gives way to a plainer one
--SKIPIF--
<?php
require __DIR__ . '/arrays.inc';
skip_unless_groups_of_256();
?>
--FILE--
<?php
require __DIR__ . '/arrays.inc';
$loader = scratch_folder() . '/loader.so';
proc_close(proc_open(['cc', '-shared', '-fPIC', '-o', $loader, __DIR__ . '/refusing-driver.c', '-Wl,--no-as-needed', '-l:libOpenCL.so.1'], [], $pipes));
// A compiler may write to stderr, so the answer is the last line.
$answer = function (string $code, array $variables) use ($loader) {
    $script = "use OpenCL\{DType, FFT, Linalg, NDArray, NN}; \$halves = NDArray::ones([128, 64], DType::Float16)->eval(); \$x = json_encode($code); echo \"\\n\$x\";";
    return substr(strrchr(run_php(['-d', 'opencl.array_kernels=gpu', '-r', $script], ['OPENCL_DYLIB_PATH' => $loader] + $variables)[1], "\n"), 1);
};
check('a product for tensor cores', $answer('$halves->matmul($halves->transpose())->min()', ['AS_H100' => '1']), '64');
check('attention', $answer('NN::attention($halves, $halves, $halves * 3)->min()', ['AS_H100' => '1']), '3');
check('a group that is too large', array_map(fn ($code) => $answer($code, ['LARGEST_GROUP' => '32']), [
    '$halves->sum()', 'NDArray::arange(5000)->flip()->sort()[7]', 'FFT::rfft(NDArray::ones([64], DType::Float32))->real()->max()',
    'Linalg::cholesky(NDArray::eye(40, dtype: DType::Float32) * 4)->max()',
]), ['8192', '7', '64', '2']);
?>
--EXPECT--
a product for tensor cores: ok
attention: ok
a group that is too large: ok
