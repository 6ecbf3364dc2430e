--TEST--
write() counts its offset in elements, and fill() takes any type
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$buffer = $gpu->buffer(4, 'int');
$buffer->fill(9);
$buffer->write([1, 2], offset: 1);
check('values', $buffer->toArray(), [9, 1, 2, 9]);
$buffer->write(pack('l', 5), 3);
$buffer->write([], 4);
check('bytes', $buffer->toArray(), [9, 1, 2, 5]);
show_failure(fn () => $buffer->write([7, 7, 'x']));
check('a refused write changes nothing', $buffer->toArray(), [9, 1, 2, 5]);

// Drivers fill only with a power of two up to 128 bytes; this count also spans several strips.
$odd = $gpu->buffer(1_500_001, OpenCL\Type::array('uchar', 3));
$odd->fill([1, 2, 3]);
check('three bytes', $odd->toBytes() === str_repeat("\1\2\3", 1_500_001), true);
foreach ([16, 32] as $length) {
    $wide = $gpu->buffer(3, OpenCL\Type::array('long', $length));
    $wide->fill(range(1, $length));
    check("$length longs", $wide->toArray(), array_fill(0, 3, range(1, $length)));
}
?>
--EXPECT--
values: ok
bytes: ok
TypeError: OpenCL\Buffer::write(): Argument #1 ($data) [2] must be of type int|float, string given
a refused write changes nothing: ok
three bytes: ok
16 longs: ok
32 longs: ok
