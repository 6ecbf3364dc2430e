--TEST--
max_execution_time still ends a script once a driver's threads run
--FILE--
<?php
require __DIR__ . '/worker.inc';
at_both_levels('
    set_time_limit(60);
    echo triple($level);
    set_time_limit(1);
    for ($end = time() + 60; time() < $end;);');
?>
--EXPECTF--
functions:
[3,6,9]
Fatal error: Maximum execution time of 1 second exceeded in %s
exit status 255
objects:
[3,6,9]
Fatal error: Maximum execution time of 1 second exceeded in %s
exit status 255
