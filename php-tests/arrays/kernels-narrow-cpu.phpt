--TEST--
Every CPU-shaped kernel is right with the vectors and tiles of a CPU with narrow registers
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_kernels=narrow-cpu
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/every_kernel.inc';
check_every_kernel();
$n = NDArray::arange(2000, dtype: DType::Float32)->eval();
$source = Context::default()->profile(fn () => ($n * 3)->eval())[0]['source'];
check('vectors have 8 lanes', str_contains($source, 'WIDTH 8'), true);
?>
--EXPECT--
29 of 29 right
vectors have 8 lanes: ok
