--TEST--
A Buffer is made from values, bytes or a count
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$values = $gpu->buffer([1, 2.5, -3]);
check('floats by default', [$values->toArray(), $values->toBytes()], [[1.0, 2.5, -3.0], pack('g*', 1, 2.5, -3)]);
check('count', [count($values), $values->count(), $values->length, $values instanceof Countable], [3, 3, 3, true]);
check('type', $values->type == OpenCL\Type::of('float'), true);
check('bytes', $gpu->buffer(pack('l*', 7, -8), 'int')->toArray(), [7, -8]);
check('digits are bytes, not a count', $gpu->buffer('12', 'uchar')->toArray(), [49, 50]);
check('a count gives zeros', $gpu->buffer(type: 'short2', data: 2)->toArray(), [[0, 0], [0, 0]]);
check('a large count too', $gpu->buffer(1_000_001, 'uchar')->toBytes() === str_repeat("\0", 1_000_001), true);
check('three lanes', $gpu->buffer([[1, 2, 3]], 'int3')->toBytes(), pack('l*', 1, 2, 3, 0));
check('keys do not matter', $gpu->buffer([5 => 1, 'b' => 2, 0 => 3], 'int')->toArray(), [1, 2, 3]);
$point = OpenCL\Type::struct('Point', ['id' => 'char', 'x' => 'int']);
check('structs', $gpu->buffer([['x' => 2, 'id' => 1]], $point)->toArray(), [['id' => 1, 'x' => 2]]);
foreach ([[], '', 0] as $nothing) {
    $empty = $gpu->buffer($nothing);
    $empty->fill(1);
    $empty->write([]);
    check('empty', [count($empty), $empty->toArray(), $empty->toBytes()], [0, [], '']);
}
?>
--EXPECT--
floats by default: ok
count: ok
type: ok
bytes: ok
digits are bytes, not a count: ok
a count gives zeros: ok
a large count too: ok
three lanes: ok
keys do not matter: ok
structs: ok
empty: ok
empty: ok
empty: ok
