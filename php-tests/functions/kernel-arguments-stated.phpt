--TEST--
$type resolves an alias or a struct, and must agree with what the driver knows
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$point = OpenCL\Type::struct('Point', ['a' => 'float', 'b' => 'float3']);
$kernel = build_kernel($context, $point->declaration() . 'typedef float real;
    kernel void move(global Point *points, Point by, real scale, int index)
    { points[index].a += by.a * scale; points[index].b += by.b * scale; }', 'move');
$origin = ['a' => 0.0, 'b' => [0.0, 0.0, 0.0]];
$points = cl_create_buffer($context, 0, 2 * $point->size);

cl_set_kernel_arg($kernel, 1, ['b' => [2, 3, 4], 'a' => 1], $point);
cl_set_kernel_arg($kernel, 2, 10, CL_C_TYPE_FLOAT);
launch($queue, $kernel, [0 => $points, 3 => 1]);
$moved = ['a' => 10.0, 'b' => [20.0, 30.0, 40.0]];
check('moved', cl_unpack($point, cl_enqueue_read_buffer($queue, $points)), [$origin, $moved]);
check_failure('not stated', fn () => cl_set_kernel_arg($kernel, 1, $origin), 'pass it as $type');
check_failure('stated wrongly', fn () => cl_set_kernel_arg($kernel, 3, 1, CL_C_TYPE_FLOAT), 'must agree');
?>
--EXPECT--
moved: ok
not stated: ok
stated wrongly: ok
