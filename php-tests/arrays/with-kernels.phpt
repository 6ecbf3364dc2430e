--TEST--
Arrays as a kernel's arguments, and from and to buffers
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$gpu = Context::default();
$twice = $gpu->build("kernel void twice(global const float *x, global float *y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }")
    ->kernel("twice");
$a = NDArray::from([[1.0, 2.0], [3.0, 4.0]]);
$twice->run([$a->transpose(), $out = $a->astype(DType::Float32)->toBuffer()], 4);
$copy = NDArray::fromBuffer($out, [2, 2]);
$out->fill(0);
check("through a kernel", [$copy->toArray(), $a->toArray()], [[[2.0, 6.0], [4.0, 8.0]], [[1.0, 2.0], [3.0, 4.0]]]);
check("lanes become an axis", NDArray::fromBuffer($gpu->buffer([[1, 2], [3, 4]], "int2"))->toArray(), [[1, 2], [3, 4]]);

cl_set_kernel_arg($twice, 0, $a + 1);
($a + 5)->eval();
cl_enqueue_nd_range_kernel($gpu, $twice, 4);
check("a kernel keeps its array", $out->toArray(), [4.0, 6.0, 8.0, 10.0]);
$cross = $gpu->build("kernel void cross_of(global const float2 *z, global float *y) { y[get_global_id(0)] = z[get_global_id(0)].x * z[get_global_id(0)].y; }");
$cross->kernel("cross_of")->run([NDArray::complex($a, $a + 1)->transpose(), $out], 4);
check("a complex element is a float2", $out->toArray(), [2.0, 12.0, 6.0, 20.0]);
show_failure(fn () => $twice->run([$a, $a], 4));
show_failure(fn () => $twice->run([NDArray::from([1]), $out], 1));
?>
--EXPECT--
through a kernel: ok
lanes become an axis: ok
a kernel keeps its array: ok
a complex element is a float2: ok
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 1 (global float *y) of twice() must be a buffer, since the kernel may write to it; use toBuffer(), or make the pointer const
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 0 (global const float *x) of twice() must hold float values, but it holds long values
