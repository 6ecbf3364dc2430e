--TEST--
A stored version-1 type loads, and damaged data is refused
--FILE--
<?php
use OpenCL\Type;

require __DIR__ . '/../common.inc';

$stored = 'O:11:"OpenCL\Type":2:{s:7:"version";i:1;s:4:"type";a:3:{s:4:"name";s:1:"P";s:6:"fields";a:2:{s:1:"a";'
    . 's:4:"char";s:1:"b";a:2:{s:7:"element";s:6:"float3";s:6:"length";i:2;}}s:6:"packed";b:1;}}';
$type = Type::struct('P', ['a' => 'char', 'b' => Type::array('float3', 2)], true);
check('loads', [unserialize($stored) == $type, unserialize($stored)->size], [true, 33]);
check('is still written', serialize($type), $stored);

$damages = [
    ['i:1;s:4', 'i:2;s:4'],
    ['version', 'vintage'],
    ['"char"', '"chat"'],
    ['"P"', '"1"'],
    ['s:1:"b"', 'i:0'],
    ['i:2;}', 'i:0;}'],
    ['i:2;}', 'i:9223372036854775807;}'],
    ['b:1', 'i:1'],
    ['element', 'elegant'],
    ['s:6:"float3"', 'R:3'],
];
foreach ($damages as [$old, $new]) {
    show_failure(fn () => unserialize(str_replace($old, $new, $stored)));
}
$cuts = array_filter(range(0, strlen($stored) - 1), function (int $length) use ($stored): bool {
    try {
        return @unserialize(substr($stored, 0, $length)) !== false;
    } catch (OpenCL\Exception) {
        return false;
    }
});
check('no cut loads', $cuts, []);
show_failure(fn () => $type->__unserialize(Type::of('int')->__serialize()));
?>
--EXPECTF--
loads: ok
is still written: ok
OpenCL\Exception: Invalid serialization data for OpenCL\Type object: it has format version 2, and this release reads 1
OpenCL\Exception: Invalid %s: its version or its type is missing
OpenCL\Exception: Invalid %s must name an OpenCL C scalar or vector type, %s "chat" given
OpenCL\Exception: Invalid %s must be a C identifier %s "1" given
OpenCL\Exception: Invalid %s must have the field's name, %s
OpenCL\Exception: Invalid %s must be greater than 0
OpenCL\Exception: Invalid %s larger than 1099511627776 bytes
OpenCL\Exception: Invalid %s must be of type bool, int given
OpenCL\Exception: Invalid %s is neither an array nor a struct
OpenCL\Exception: Invalid %s nests deeper than 64 levels %s
no cut loads: ok
Error: Cannot initialize this OpenCL\Type twice
