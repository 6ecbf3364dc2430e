--TEST--
The program cache drops the least recently used program, which its holders can still use
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
// The cache holds 16 MB of source, so three of these.
$padding = '/*' . str_repeat(str_repeat('.', 99) . "\n", 50_000) . '*/';
$build = fn (int $value) => $gpu->build($padding . STORE_VALUE, defines: ['VALUE' => $value]);
[, $second] = array_map($build, [1, 2, 3, 1]);
$handles = cl_stats()['live_handles'];
$build(4);
check('dropped, and still good', value_of($second), 2);
unset($second);
check('no more programs than before', cl_stats()['live_handles'], $handles);
check('recent ones are kept', builds_during(fn () => array_map($build, [1, 3, 4])), 0);
check('the oldest is not', builds_during(fn () => $build(2)), 1);
?>
--EXPECT--
dropped, and still good: ok
no more programs than before: ok
recent ones are kept: ok
the oldest is not: ok
