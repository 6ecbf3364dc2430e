--TEST--
No thread of a driver can take the time limit's signal, or any other of PHP's
--FILE--
<?php
require __DIR__ . '/worker.inc';
at_both_levels(<<<'PHP'
    $blocked = function (string $status): int {
        // A thread that has ended meanwhile takes no signal.
        return preg_match('/SigBlk:\s*\w{8}(\w{8})/', @file_get_contents($status), $match) ? hexdec($match[1]) : -1;
    };
    $before = $blocked('/proc/self/status');
    $keep = OpenCL\Context::default();
    echo triple($level), "\n";
    // SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM and SIGPROF.
    $wanted = array_sum(array_map(fn ($signal) => 1 << $signal - 1, [1, 2, 3, 10, 12, 14, 15, 27]));
    $threads = array_diff(glob('/proc/self/task/*'), ['/proc/self/task/' . getmypid()]);
    echo 'threads open to signals: ', count(array_filter($threads, fn ($t) => ~$blocked("$t/status") & $wanted)), "\n";
    echo 'own mask kept: ', json_encode($blocked('/proc/self/status') === $before);
    PHP);
?>
--EXPECT--
functions:
[3,6,9]
threads open to signals: 0
own mask kept: true
exit status 0
objects:
[3,6,9]
threads open to signals: 0
own mask kept: true
exit status 0
