--TEST--
Known layouts, their bytes and their source
--FILE--
<?php
use OpenCL\Type;

require __DIR__ . '/../common.inc';

$measures = fn (Type $type) => [$type->name, $type->size, $type->alignment];
check('three lanes', $measures(Type::of('float3')), ['float3', 16, 16]);
check('eight ints', $measures(Type::of('int8')), ['int8', 32, 32]);
check('arrays of arrays', $measures(Type::array(Type::array('short', 3), length: 5)), ['short[5][3]', 30, 2]);

$fields = ['a' => 'float', 'b' => 'float3'];
[$padded, $packed] = [Type::struct('Padded', $fields), Type::struct('Packed', $fields, packed: true)];
check('padded', [...$measures($padded), $padded->offsetOf('b')], ['Padded', 32, 16, 16]);
check('packed', [...$measures($packed), $packed->offsetOf('b')], ['Packed', 20, 1, 4]);
$value = ['b' => [2, 3, 4], 'a' => 1];
check('padding is zeros', cl_pack($padded, [$value]), pack('fx12f3x4', 1, 2, 3, 4));
check('no padding', cl_pack($packed, [$value]), pack('f4x4', 1, 2, 3, 4));
check('compared by value', [$padded == Type::struct('Padded', $fields), $padded == $packed], [true, false]);
echo Type::struct('Outer', ['grid' => Type::array(Type::array($packed, 3), 2), 'one' => $packed])->declaration();
?>
--EXPECT--
three lanes: ok
eight ints: ok
arrays of arrays: ok
padded: ok
packed: ok
padding is zeros: ok
no padding: ok
compared by value: ok
typedef struct __attribute__((packed)) Packed {
    float a;
    float3 b;
} Packed;
typedef struct Outer {
    Packed grid[2][3];
    Packed one;
} Outer;
