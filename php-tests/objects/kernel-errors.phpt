--TEST--
A wrong kernel name lists the right ones, and a wrong argument names its parameter
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$program = $gpu->build(SAXPY);
show_failure(fn () => $program->kernel('Saxpy'));
show_failure(fn () => $program->kernel(''));
show_failure(fn () => $program->kernel("saxpy\0"));

[$saxpy, $x, $y] = [$program->kernel('saxpy'), $gpu->buffer([1]), $gpu->buffer(1)];
$saxpy->run([1, $x, $y], 1);
show_failure(fn () => $saxpy->run([1, $x], 1));
show_failure(fn () => $saxpy->run([1, $x, $y, $y], 1));
show_failure(fn () => $saxpy->run(['alpha' => 1, 'x' => $x, 'y' => $y], 1));
show_failure(fn () => $saxpy->run([1, $x, $y, 'a' => 2], 1));
show_failure(fn () => $saxpy->run([$x, $x, $y], 1));
show_failure(fn () => $saxpy->run([1, 2, $y], 1));
show_failure(fn () => $saxpy->run([1, [1.0], $y], 1));
show_failure(fn () => $saxpy->run([1, $gpu->buffer([1], 'int'), $y], 1));
show_failure(fn () => $saxpy->run([1, $gpu->image(null, 1, 1), $y], 1));
check('none of these ran', $y->toArray(), [1.0]);
$saxpy->run([1, $gpu->buffer([[2, 0, 0, 0]], 'float4'), $y], 1);
check('lanes do not matter', $y->toArray(), [3.0]);
?>
--EXPECT--
OpenCL\Exception: clCreateKernel() failed [INVALID_KERNEL_NAME]: no kernel is named "Saxpy"; the program has saxpy
OpenCL\Exception: clCreateKernel() failed [INVALID_KERNEL_NAME]: no kernel is named ""; the program has saxpy
ValueError: OpenCL\Program::kernel(): Argument #1 ($name) must not contain any null bytes
ValueError: OpenCL\Kernel::run(): Argument #1 ($args) must give parameter 2 (global float *y) of saxpy()
ValueError: OpenCL\Kernel::run(): Argument #1 ($args) [3] matches no parameter of saxpy(float a, global const float *x, global float *y)
ValueError: OpenCL\Kernel::run(): Argument #1 ($args) ["alpha"] matches no parameter of saxpy(float a, global const float *x, global float *y)
ValueError: OpenCL\Kernel::run(): Argument #1 ($args) must not give parameter 0 (float a) of saxpy() twice
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 0 (float a) of saxpy() must be of type int|float, OpenCL\Buffer given
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 1 (global const float *x) of saxpy() must be a buffer, shared memory or null, int given
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 1 (global const float *x) of saxpy() must be a buffer, shared memory or null, array given
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 1 (global const float *x) of saxpy() must hold float values, but it holds int values
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 1 (global const float *x) of saxpy() must be a buffer, shared memory or null, an image2d_t given
none of these ran: ok
lanes do not matter: ok
