--TEST--
run() takes its arguments by position or by name, converted to the declared types
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$program = $gpu->build(SAXPY . '
    kernel void mix_all(int2 pair, constant uchar *table, global int *none, local int *scratch, global long *out) {
        scratch[0] = pair.x - pair.y;
        *out = scratch[0] * 100 + table[1] * 10 + (none == 0);
    }
    kernel void idle(void) {}');
$names = $program->kernelNames;
sort($names);
check('names', $names, ['idle', 'mix_all', 'saxpy']);

[$saxpy, $x, $y] = [$program->kernel('saxpy'), $gpu->buffer([1, 2]), $gpu->buffer(2)];
$saxpy->run([1, $x, $y], 2);
$saxpy->run(['y' => $y, 'x' => $x, 'a' => 10], 2);
$saxpy->run([100.0, 'y' => $y, 'x' => $x], 2);
$saxpy->run([2 => $y, 1 => $x, 0 => 1000], 2);
$reference = &$x;
$saxpy->run([10000, &$x, $y], 2);
check('every form', $y->toArray(), [11111.0, 22222.0]);

$mix = $program->kernel('mix_all');
$mix->run([[7, 4], $gpu->buffer([1, 2], 'uchar'), null, 4, $out = $gpu->buffer(1, 'long')], 1);
check('a vector, a null pointer and local memory', $out->toArray(), [321]);
$program->kernel('idle')->run([], 1)->wait();
echo json_encode([$mix->name, $mix->parameters, $saxpy->parameters, $program->kernel('idle')->parameters]), "\n";
?>
--EXPECT--
names: ok
every form: ok
a vector, a null pointer and local memory: ok
["mix_all",{"pair":"int2","table":"constant uchar *","none":"global int *","scratch":"local int *","out":"global long *"},{"a":"float","x":"global const float *","y":"global float *"},[]]
