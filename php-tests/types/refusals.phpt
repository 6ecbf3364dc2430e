--TEST--
Bad names, deep nesting and sizes that overflow are refused
--FILE--
<?php
use OpenCL\Type;

require __DIR__ . '/../common.inc';

foreach (['float5', 'Float', 'bool2', 'int04', "int\0", ''] as $name) {
    show_failure(fn () => Type::of($name));
}
foreach (['', '1st', 'a b', 'x; }', 'é', 'float4', 'global', '__x'] as $name) {
    show_failure(fn () => Type::struct($name, ['a' => 'int']));
}
show_failure(fn () => Type::struct('S', ['a[2]' => 'int']));
show_failure(fn () => Type::struct('S', ['int']));
show_failure(fn () => Type::struct('S', ['a' => 4]));
show_failure(fn () => Type::struct('S', []));
show_failure(fn () => Type::struct('S', ['a' => Type::struct('S', ['a' => 'int'])]));
show_failure(fn () => Type::struct('S', ['a' => 'int', 'b' => 'int'])->offsetOf('c'));

$deep = array_reduce(range(1, 64), fn ($inner) => Type::array($inner, 1), 'int');
check('64 levels', unserialize(serialize($deep))->size, 4);
show_failure(fn () => Type::array($deep, 1));
show_failure(fn () => Type::struct('S', ['a' => $deep]));
$double = fn ($inner, $level) => Type::struct("S$level", ['a' => $inner, 'b' => $inner]);
show_failure(fn () => array_reduce(range(1, 30), $double, 'char'));

$largest = Type::array('char', 1 << 40);
show_failure(fn () => Type::array('int', 0));
show_failure(fn () => Type::array('double16', 1 << 57));
show_failure(fn () => Type::struct('S', ['a' => $largest, 'b' => 'char']));
show_failure(fn () => new Type());
show_failure(fn () => $largest->size = 1);
?>
--EXPECTF--
ValueError: OpenCL\Type::of(): Argument #1 ($name) must name an OpenCL C scalar or vector type, such as "float" or "uint4", "float5" given
ValueError: %s "Float" given
ValueError: %s "bool2" given
ValueError: %s "int04" given
ValueError: %s "int\0" given
ValueError: %s "" given
ValueError: OpenCL\Type::struct(): Argument #1 ($name) must be a C identifier of at most 255 bytes, "" given
ValueError: %s C identifier %s "1st" given
ValueError: %s C identifier %s "a b" given
ValueError: %s C identifier %s "x; }" given
ValueError: %s C identifier %s "é" given
ValueError: %s must not be a reserved word of OpenCL C, "float4" given
ValueError: %s must not be a reserved word of OpenCL C, "global" given
ValueError: %s must not be a reserved word of OpenCL C, "__x" given
ValueError: OpenCL\Type::struct(): Argument #2 ($fields) key must be a C identifier %s "a[2]" given
ValueError: %s ($fields) [0] must have the field's name, a C identifier, for its key
TypeError: %s ($fields) ["a"] must be of type OpenCL\Type|string, int given
ValueError: %s ($fields) must not be empty
ValueError: %s ($fields) must not use two different structs named "S"
ValueError: OpenCL\Type::offsetOf(): Argument #1 ($field) must be one of a, b, "c" given
64 levels: ok
ValueError: OpenCL\Type::array(): Argument #1 ($element) must not make the type nest deeper than 64 levels
ValueError: %s ($fields) must not make the type nest deeper than 64 levels
ValueError: %s ($fields) must not make the type have more than 65536 members, nested ones included
ValueError: %s ($length) must be greater than 0
ValueError: %s ($length) must not make the type larger than 1099511627776 bytes
ValueError: %s ($fields) must not make the type larger than 1099511627776 bytes
Error: Cannot directly construct OpenCL\Type, use OpenCL\Type::of(), array() or struct() instead
Error: Cannot modify readonly property OpenCL\Type::$size
