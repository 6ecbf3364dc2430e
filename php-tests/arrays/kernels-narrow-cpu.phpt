--TEST--
Every CPU-shaped kernel is right with the vectors and tiles of a CPU with narrow registers
--SKIPIF--
<?php require __DIR__ . '/../functions/functions.inc'; skip_unless(fn () => OpenCL\Device::best()->kind === 'cpu', 'stack for the arrays of CPU-shaped kernels'); ?>
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=device
opencl.array_kernels=narrow-cpu
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/every_kernel.inc';
check_every_kernel();
$n = NDArray::arange(2000, dtype: DType::Float32)->eval();
$source = Context::default()->profile(fn () => ($n * 3)->eval())[0]['source'];
// rusticl 22.3 miscompiles vectors, and gets none.
$lanes = Context::default()->device->platformName === 'rusticl' ? '[18]' : '8';
check('vectors have 8 lanes', preg_match("/WIDTH $lanes\\b/", $source), 1);
?>
--EXPECT--
36 of 36 right
vectors have 8 lanes: ok
