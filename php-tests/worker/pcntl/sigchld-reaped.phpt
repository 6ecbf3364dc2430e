--TEST--
A SIGCHLD handler that reaps every child does not take the driver's linker from it
--FILE--
<?php
require __DIR__ . '/../worker.inc';
$reap = function () {
    while (pcntl_waitpid(-1, $status, WNOHANG) > 0);
};
pcntl_async_signals(true);
pcntl_signal(SIGCHLD, $reap);
$gpu = OpenCL\Context::default();
for ($i = 0; $i < 8; $i++) {
    $event = $gpu->build(fresh_source())->kernel('triple')->run([$values = $gpu->buffer([1, 2, 3], 'int')], 3);
    while (!$event->isComplete()) {
        $reap();
    }
    echo $values->toArray()[2];
}
?>
--EXPECT--
99999999
