--TEST--
examples/nbody.php lets a cluster fall together, and conserves its energy
--FILE--
<?php
require __DIR__ . '/../common.inc';

[$status, $output] = run_php([__DIR__ . '/../../examples/nbody.php', 64, 200]);
preg_match_all('/^step +(\d+): kinetic (\S+), potential \S+, total (\S+)$/m', $output, $rows);
[, $steps, $kinetic, $total] = $rows;
check('status', $status, 0);
check('steps', $steps, ['0', '100', '200']);
check('the bodies speed up', $kinetic[2] > 2 * $kinetic[0], true);
check('the total stays', max($total) - min($total) < 0.001 * abs($total[0]), true);
?>
--EXPECT--
status: ok
steps: ok
the bodies speed up: ok
the total stays: ok
