--TEST--
$types resolves a source's aliases and structs, for each Program of a shared build
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$point = OpenCL\Type::struct('Point', ['weight' => 'float', 'at' => 'float3']);
$source = $point->declaration() . '
    typedef float real;
    kernel void move(real factor, Point by, global Point *points, global real *total) {
        points->at += factor * by.at;
        *total = points->weight + by.weight;
    }';
$move = $gpu->build($source, types: ['real' => 'float', 'Point' => $point])->kernel('move');
$unresolved = $gpu->build($source)->kernel('move');
$by = ['weight' => 3.14, 'at' => [1, 2, 3]];
[$points, $total] = [$gpu->buffer([['weight' => 2.71, 'at' => [10, 20, 30]]], $point), $gpu->buffer(1)];
$move->run([2, $by, $points, $total], 1);
check('moved', $points->toArray()[0]['at'], [12.0, 24.0, 36.0]);
check('total', round($total->toArray()[0], 5), 5.85);
show_failure(fn () => $unresolved->run([2, $by, $points, $total], 1));
show_failure(fn () => $move->run([2, $by, $total, $total], 1));
show_failure(fn () => $move->run([2, $by, $points, $gpu->buffer(1, 'int')], 1));
show_failure(fn () => $move->run([2, ['weight' => 1], $points, $total], 1));
show_failure(fn () => $gpu->build($source, types: ['float']));
show_failure(fn () => $gpu->build($source, types: ['real' => 'flaot']));
show_failure(fn () => $gpu->build($source, types: ['real' => 4]));
?>
--EXPECT--
moved: ok
total: ok
ValueError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 1 (Point by) of move() needs its type, which the driver does not resolve: name it in build()'s $types
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 2 (global Point *points) of move() must hold Point values, but it holds float values
TypeError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 3 (global real *total) of move() must hold float values, but it holds int values
ValueError: OpenCL\Kernel::run(): Argument #1 ($args) for parameter 1 (Point by) of move() must have the field "at" of Point
ValueError: OpenCL\Context::build(): Argument #4 ($types) [0] must have a name for its key
ValueError: OpenCL\Context::build(): Argument #4 ($types) ["real"] must name an OpenCL C scalar or vector type, such as "float" or "uint4", "flaot" given
TypeError: OpenCL\Context::build(): Argument #4 ($types) ["real"] must be of type OpenCL\Type|string, int given
