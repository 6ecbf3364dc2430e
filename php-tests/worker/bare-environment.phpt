--TEST--
A process with no PATH and no writable home can build and run
--FILE--
<?php
require __DIR__ . '/worker.inc';
foreach (LEVELS as $level) {
    $script = sprintf('require %s; echo triple("%s");', var_export(__DIR__ . '/work.inc', true), $level);
    $bare = ['PATH' => null, 'HOME' => null, 'XDG_CACHE_HOME' => null, 'POCL_CACHE_DIR' => null];
    echo run_php(['-r', $script], $bare)[1], "\n";
}
?>
--EXPECT--
[3,6,9]
[3,6,9]
