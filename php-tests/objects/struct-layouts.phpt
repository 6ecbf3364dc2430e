--TEST--
A Type whose layout is not the struct's is refused by its field's name
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

use OpenCL\Type;

$program = $gpu->build('typedef struct { short u, v; } Inner;
    typedef struct Body { float3 at; float mass; int id; Inner inner[2]; float m[2][2]; } Body;
    #define mass 1 / 0
    kernel void id(global Body *body, global int *out) { *out = body[1].id; }
    kernel void by_value(struct Body body) {}');
$inner = fn (array $fields = ['u' => 'short', 'v' => 'short']) => Type::array(Type::struct('Inner', $fields), 2);
$right = ['at' => 'float3', 'mass' => 'float', 'id' => 'int', 'inner' => $inner(), 'm' => Type::array(Type::array('float', 2), 2)];
$run = function (array $fields, bool $packed = false) use ($gpu, $program) {
    $bodies = $gpu->buffer(str_pad(str_repeat("\0", 48 + 20) . "\7", 128, "\0"), 'uchar');
    $type = Type::struct('Mine', $fields, $packed);
    $program->kernel('id')->run([$bodies->slice(0, 128 - 128 % $type->size)->view($type), $out = $gpu->buffer(1, 'int')], 1);
    return $out->toArray()[0];
};

check('the same', $run($right), 7);
check('the same bytes, said otherwise', $run(array_replace($right, ['at' => Type::array('float', 4), 'id' => 'uint', 'm' => Type::array('float', 4)])), 7);
check('other names', $run(array_combine(['at', 'weight', 'out', 'inner', 'm'], $right)), 7);
check_failure('swapped', fn () => $run(['at' => 'float3', 'id' => 'int'] + $right), 'where Body has its field id at byte 20, not 16');
check_failure('another scalar', fn () => $run(array_replace($right, ['id' => 'float'])), 'has int in its field id, not float');
check_failure('three floats for a float3', fn () => $run(array_replace($right, ['at' => Type::array('float', 3)])), 'mass at byte 16, not 12');
check_failure('a nested field', fn () => $run(array_replace($right, ['inner' => $inner(['v' => 'short', 'u' => 'short'])])), 'inner.v at byte 2, not 0');
check_failure('a field too few', fn () => $run(array_slice($right, 0, 4)), 'has 48 bytes, not 32');
check_failure('by value', fn () => cl_set_kernel_arg($program->kernel('by_value'), 0, ['id' => 1], Type::struct('Body', ['id' => 'int'])), 'struct Body has its field id at byte 20, not 0');
?>
--EXPECT--
the same: ok
the same bytes, said otherwise: ok
other names: ok
swapped: ok
another scalar: ok
three floats for a float3: ok
a nested field: ok
a field too few: ok
by value: ok
