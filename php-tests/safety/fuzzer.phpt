--TEST--
A short run of the call fuzzer finds nothing, and most of its calls succeed
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$status, $output] = run_php([__DIR__ . '/../../tools/fuzz.php', '--calls=20000', '--costly=10', '--launches=200']);
echo $status === 0 ? '' : substr($output, -3000);
preg_match('/^(\d+) calls, (\d+) succeeded, (\d+) callbacks/m', $output, $counts);
check('calls', $counts[1], '20000');
check('most succeed', $counts[2] > 12000, true);
check('callbacks run', $counts[3] > 100, true);
?>
--EXPECT--
calls: ok
most succeed: ok
callbacks run: ok
