--TEST--
A value that does not fit its type is refused, with its place
--INI--
memory_limit=32M
--FILE--
<?php
require __DIR__ . '/../common.inc';

$point = OpenCL\Type::struct('Point', ['id' => 'uchar', 'at' => 'float2']);
show_failure(fn () => cl_pack(CL_C_TYPE_INT, 'text'));
show_failure(fn () => cl_pack(CL_C_TYPE_INT, [1, '2']));
show_failure(fn () => cl_pack(CL_C_TYPE_UCHAR, [1, 256]));
show_failure(fn () => cl_pack(CL_C_TYPE_LONG, [2.0 ** 63]));
show_failure(fn () => cl_pack(CL_C_TYPE_INT, [NAN]));
show_failure(fn () => cl_pack(CL_C_TYPE_HALF, [65520]));
show_failure(fn () => cl_pack(CL_C_TYPE_INT2, [[1, 2], [3]]));
show_failure(fn () => cl_pack($point, [['id' => 1, 'at' => [0, null]]]));
show_failure(fn () => cl_pack($point, [['id' => 1]]));
show_failure(fn () => cl_pack($point, [['id' => 1, 'at' => [0, 0], 'extra' => 1]]));
show_failure(fn () => cl_pack(CL_C_TYPE_SAMPLER, []));
show_failure(fn () => cl_pack(CL_C_TYPE_UFLOAT2, []));
show_failure(fn () => cl_pack(71, []));
show_failure(fn () => cl_unpack($point, 'short'));
show_failure(fn () => cl_unpack(CL_C_TYPE_UCHAR, str_repeat('x', 4 << 20)));
show_failure(fn () => cl_unpack($point, str_repeat('x', 4 << 20)));
show_failure(fn () => cl_pack(OpenCL\Type::array('char', 1 << 40), [[1]]));
?>
--EXPECTF--
TypeError: cl_pack(): Argument #2 ($values) must be of type array, string given
TypeError: cl_pack(): Argument #2 ($values) [1] must be of type int|float, string given
ValueError: cl_pack(): Argument #2 ($values) [1] must be a whole number between 0 and 255 for uchar, 256 given
ValueError: cl_pack(): Argument #2 ($values) [0] must be a whole number between %s for long, 9.223372036854776e18 given
ValueError: cl_pack(): Argument #2 ($values) [0] must be a whole number between %s for int, NaN given
ValueError: cl_pack(): Argument #2 ($values) [0] must be between -65504.0 and 65504.0 for half, 65520 given
ValueError: cl_pack(): Argument #2 ($values) [1] must have 2 elements for int2, 1 given
TypeError: cl_pack(): Argument #2 ($values) [0]["at"][1] must be of type int|float, null given
ValueError: cl_pack(): Argument #2 ($values) [0] must have the field "at" of Point
ValueError: cl_pack(): Argument #2 ($values) [0] must have only the fields of Point (id, at), 3 given
ValueError: cl_pack(): Argument #1 ($type) must be a data type, not that of a handle
ValueError: cl_pack(): Argument #1 ($type) must be a type that has values, CL_C_TYPE_UFLOAT2 given
ValueError: cl_pack(): Argument #1 ($type) must be a CL_C_TYPE_* constant, 71 given
ValueError: cl_unpack(): Argument #2 ($bytes) must be a multiple of 16 bytes long for Point, 5 given
OpenCL\Exception: %smemory_limit%s
OpenCL\Exception: %smemory_limit%s
OpenCL\Exception: %smemory_limit%s
