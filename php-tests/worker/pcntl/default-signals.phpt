--TEST--
SIGTERM still ends a process that has no handler
--FILE--
<?php
require __DIR__ . '/../worker.inc';
at_both_levels('
    echo triple($level);
    posix_kill(getmypid(), SIGTERM);
    sleep(30);
    echo "survived";');
?>
--EXPECT--
functions:
[3,6,9]
exit status 15
objects:
[3,6,9]
exit status 15
