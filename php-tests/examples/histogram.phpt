--TEST--
examples/histogram.php counts as count_chars() does, in a file larger than memory_limit
--FILE--
<?php
require __DIR__ . '/../common.inc';

$script = __DIR__ . '/../../examples/histogram.php';
$path = tempnam(sys_get_temp_dir(), 'bytes');
$lines = fn ($counts) => implode(array_map(fn ($value, $count) => "$value $count\n", array_keys($counts), $counts));

check('empty file', run_php([$script, $path]), [0, '']);
file_put_contents($path, 'hello');
check('short file', run_php([$script, $path]), [0, "101 1\n104 1\n108 2\n111 1\n"]);

$block = substr(file_get_contents(PHP_BINARY, length: 1 << 20) . str_repeat('x', 1 << 20), 0, 1_000_003);
file_put_contents($path, array_fill(0, 70, $block));
$expected = $lines(array_map(fn ($count) => 70 * $count, count_chars($block, 1)));
$verdict = 'The counts of 70000210 bytes on ' . OpenCL\Context::default()->device->name . " match count_chars()\n";
check('long file', run_php(['-d', 'memory_limit=64M', $script, '--check', $path]), [0, $expected . $verdict]);

unlink($path);
check('missing file', run_php([$script, $path])[0], 1);
check('no file', run_php([$script])[0], 2);
?>
--EXPECT--
empty file: ok
short file: ok
long file: ok
missing file: ok
no file: ok
