--TEST--
docs/reference.md is what ./dev docs writes from the stubs
--FILE--
<?php
require __DIR__ . '/../common.inc';

[$status, $written] = run_php(['-n', '-d', 'error_reporting=-1', __DIR__ . '/../../tools/reference.php']);
$kept = file_get_contents(__DIR__ . '/../../docs/reference.md');
check('status', $status, 0);
check('lines that it lacks', array_diff(explode("\n", $written), explode("\n", $kept)), []);
check('current', $kept === $written, true);
?>
--EXPECT--
status: ok
lines that it lacks: ok
current: ok
