--TEST--
300 random structs survive serialize(), and their values survive packing
--FILE--
<?php
require __DIR__ . '/random-types.inc';

$scalars = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'half', 'float', 'double'];
$facts = fn ($type) => [$type->name, $type->size, $type->alignment, $type->declaration()];
mt_srand(2012);
$changed = $garbled = [];
for ($count = 0; $count < 300; $count++) {
    $sample = RandomType::struct($scalars, depth: 4);
    [$type, $copy] = [$sample->type, unserialize(serialize($sample->type))];
    $values = [$sample->value(), $sample->value()];
    $copy == $type && $facts($copy) === $facts($type) or $changed[] = $type->declaration();
    cl_unpack($copy, cl_pack($type, $values)) === $values or $garbled[] = $type->declaration();
}
check('types', $changed, []);
check('values', $garbled, []);
?>
--EXPECT--
types: ok
values: ok
