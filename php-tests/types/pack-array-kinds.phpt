--TEST--
Arrays with holes, references or keys pack as their values in order, and an unpacked list is a plain one
--FILE--
<?php
require __DIR__ . '/../common.inc';

$holes = range(0, 20);
unset($holes[0], $holes[7], $holes[20]);
$shared = 5;
$hash = ['b' => 1, 9 => 2, 'gone' => 0, 'a' => &$shared, 3 => 4];
unset($hash['gone']);
$arrays = [
    'empty' => [],
    'holes' => $holes,
    'late start' => [3 => 1, 5 => 2],
    'references' => [1, &$shared, &$shared],
    'hash' => $hash,
    'long' => range(1, 300_000),
];
foreach ($arrays as $name => $values) {
    $bytes = pack('l*', ...array_values($values));
    check($name, [cl_pack(CL_C_TYPE_INT, $values), cl_unpack(CL_C_TYPE_INT, $bytes)], [$bytes, array_values($values)]);
}
$vector = ['y' => 1, 'x' => &$shared];
check('in a vector', cl_pack(CL_C_TYPE_INT2, [&$vector]), pack('l*', 1, 5));

$list = cl_unpack(CL_C_TYPE_UCHAR, "\3\1\2");
array_push($list, ...range(4, 20));
sort($list);
$list['key'] = 0;
check('grows and sorts', $list, range(1, 20) + ['key' => 0]);
?>
--EXPECT--
empty: ok
holes: ok
late start: ok
references: ok
hash: ok
long: ok
in a vector: ok
grows and sorts: ok
