--TEST--
A struct's fields whose names the source lacks are checked by position
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{Context, Type};
require __DIR__ . '/../common.inc';
$gpu = Context::default();
$run = function (string $members, array $fields) use ($gpu) {
    $kernel = $gpu->build("typedef struct { $members } Body; kernel void touch(global Body *all) {}")->kernel('touch');
    $kernel->run([$gpu->buffer(1, Type::struct('Body', $fields))], 1);
};
check_failure('swapped', fn () => $run('float m; int n;', ['count' => 'int', 'mass' => 'float']), 'where Body has float at byte 0, not the int of count');
check_failure('one name of two', fn () => $run('int n; int m;', ['n' => 'int', 'mass' => 'float']), 'has int at byte 4, not the float of mass');
check_failure('another width', fn () => $run('short a, b; int c;', ['both' => 'int', 'c' => 'int']), 'has short at byte 0, not the int of both');
$inner = Type::struct('Inner', ['x' => 'float', 'y' => 'float']);
check_failure('within another', fn () => $run('int id; struct { float p; int q; } at;', ['id' => 'int', 'at' => $inner]), 'has int at byte 8, not the float of at.y');
check('other names alone are no fault', array_map(fn ($case) => failure_of(fn () => $run(...$case)), [
    ['float m; int n;', ['mass' => 'float', 'count' => 'uint']],
    ['float3 p; float q[2]; long r;', ['position' => Type::array('float', 3), 'unused' => 'int', 'pair' => $inner, 'id' => 'ulong']],
    ['char c; int n;', ['c' => 'char', 'padding' => Type::array('char', 3), 'count' => 'int']],
]), array_fill(0, 3, 'no failure'));
?>
--EXPECT--
swapped: ok
one name of two: ok
another width: ok
within another: ok
other names alone are no fault: ok
