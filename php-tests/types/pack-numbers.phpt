--TEST--
Every scalar and vector type packs to pack()'s bytes, and unpacks to its values
--FILE--
<?php
require __DIR__ . '/../common.inc';

$scalars = [
    'char' => ['c', [-128, 127, -1]],
    'uchar' => ['C', [0, 255, 128]],
    'short' => ['s', [-32768, 32767, -1]],
    'ushort' => ['S', [0, 65535, 258]],
    'int' => ['l', [-2 ** 31, 2 ** 31 - 1, -1]],
    'uint' => ['L', [0, 2 ** 32 - 1, 2 ** 31]],
    'long' => ['q', [PHP_INT_MIN, PHP_INT_MAX, -1]],
    'ulong' => ['Q', [PHP_INT_MIN, PHP_INT_MAX, -1]],
    'float' => ['f', [-1.5, 2.0 ** -149, INF]],
    'double' => ['d', [0.1, PHP_FLOAT_MAX, -INF]],
    'half' => ['S', [-1.5, 2.0 ** -24, 65504.0], [0xbe00, 0x0001, 0x7bff]],
];
foreach ($scalars as $scalar => $row) {
    [$format, $samples, $stored] = $row + [2 => $row[1]];
    $wrong = [];
    foreach ([1, 2, 3, 4, 8, 16] as $lanes) {
        $rows = fn ($three) => array_chunk(array_merge(...array_fill(0, $lanes, $three)), $lanes);
        $values = $lanes === 1 ? $samples : $rows($samples);
        $spare = $lanes === 3 ? [0] : [];
        $bytes = implode(array_map(fn ($vector) => pack("$format*", ...$vector, ...$spare), $rows($stored)));
        $name = $scalar . ($lanes > 1 ? $lanes : '');
        foreach ([OpenCL\Type::of($name), ...$spare ? [] : [constant('CL_C_TYPE_' . strtoupper($name))]] as $type) {
            cl_pack($type, $values) === $bytes && cl_unpack($type, $bytes) === $values or $wrong[] = $name;
        }
    }
    check($scalar, $wrong, []);
}
check('bool', [cl_pack(CL_C_TYPE_BOOL, [true, 0]), cl_unpack(CL_C_TYPE_BOOL, "\2\0")], ["\1\0", [true, false]]);
$sizes = [CL_C_TYPE_SIZE, CL_C_TYPE_PTRDIFF, CL_C_TYPE_INTPTR, CL_C_TYPE_UINTPTR];
check('sizes', array_map(fn ($type) => cl_pack($type, [5]), $sizes), array_fill(0, 4, pack('q', 5)));
check('converted', cl_pack(CL_C_TYPE_FLOAT, [0.1, 3, true, -0.0, NAN]), pack('f*', 0.1, 3, 1, -0.0, NAN));
check('whole floats', cl_pack(CL_C_TYPE_ULONG, [2.0, 2.0 ** 63]), pack('q*', 2, PHP_INT_MIN));
?>
--EXPECT--
char: ok
uchar: ok
short: ok
ushort: ok
int: ok
uint: ok
long: ok
ulong: ok
float: ok
double: ok
half: ok
bool: ok
sizes: ok
converted: ok
whole floats: ok
