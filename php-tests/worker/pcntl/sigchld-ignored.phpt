--TEST--
Kernels run while SIGCHLD is ignored, and it stays ignored
--FILE--
<?php
require __DIR__ . '/../worker.inc';
at_both_levels('
    pcntl_signal(SIGCHLD, SIG_IGN);
    echo triple($level), triple($level), "\n";
    preg_match("/SigIgn:\s*\w{8}(\w{8})/", file_get_contents("/proc/self/status"), $match);
    echo "ignored: ", hexdec($match[1]) >> SIGCHLD - 1 & 1;');
at_both_levels('
    echo triple($level);
    pcntl_signal(SIGCHLD, SIG_IGN);
    echo triple($level);');
?>
--EXPECT--
functions:
[3,6,9][3,6,9]
ignored: 1
exit status 0
objects:
[3,6,9][3,6,9]
ignored: 1
exit status 0
functions:
[3,6,9][3,6,9]
exit status 0
objects:
[3,6,9][3,6,9]
exit status 0
