--TEST--
docs/onnx.md has the operators and the counts that ./dev docs writes
--FILE--
<?php
require __DIR__ . '/../common.inc';

[$status, $written] = run_php(['-d', 'error_reporting=-1', __DIR__ . '/../../tools/onnx-page.php']);
$kept = file_get_contents(__DIR__ . '/../../docs/onnx.md');
check('status', $status, 0);
check('lines that it lacks', array_diff(explode("\n", $written), explode("\n", $kept)), []);
check('current', $kept === $written, true);
?>
--EXPECT--
status: ok
lines that it lacks: ok
current: ok
