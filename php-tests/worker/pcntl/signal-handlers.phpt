--TEST--
pcntl_signal() handlers fire whether they were set before or after first use
--FILE--
<?php
require __DIR__ . '/../worker.inc';
at_both_levels('
    $count = 0;
    $handler = function () use (&$count) { $count++; };
    $early = [SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGTERM, SIGXCPU, SIGXFSZ, SIGPIPE];
    array_map(fn ($signal) => pcntl_signal($signal, $handler), $early);
    echo triple($level), "\n";
    pcntl_signal(SIGALRM, $handler);
    echo triple($level), "\n";
    foreach ([...$early, SIGALRM] as $signal) {
        posix_kill(getmypid(), $signal);
        pcntl_signal_dispatch();
    }
    echo "$count of 10 fired";');
?>
--EXPECT--
functions:
[3,6,9]
[3,6,9]
10 of 10 fired
exit status 0
objects:
[3,6,9]
[3,6,9]
10 of 10 fired
exit status 0
