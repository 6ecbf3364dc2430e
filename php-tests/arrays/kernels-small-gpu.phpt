--TEST--
Every kernel is right on a GPU with small groups, little local memory and inexact division
--INI--
opencl.array_backend=device
opencl.array_kernels=small-gpu
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/every_kernel.inc';
check_every_kernel();
compare_products(tile_cases() + convolution_cases());
$n = NDArray::arange(1, 2000, dtype: DType::Float32)->eval();
$rounded = fn (callable $exact) => array_map(fn ($x) => unpack('g', pack('g', $exact($x)))[1], range(1, 1999));
check('41 / 41', ($n / $n)->toArray(), array_fill(0, 1999, 1.0));
check('sevenths', ($n / 7)->toArray(), $rounded(fn ($x) => $x / 7));
check('roots', $n->sqrt()->toArray(), $rounded(sqrt(...)));
$source = Context::default()->profile(fn () => ($n / 3)->sum()->eval())[0]['source'];
check('the limits were lowered', [str_contains($source, 'GROUP 64'), str_contains($source, 'native_recip')], [true, true]);
?>
--EXPECT--
36 of 36 right
all right
41 / 41: ok
sevenths: ok
roots: ok
the limits were lowered: ok
