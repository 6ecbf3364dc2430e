--TEST--
Fibers that are suspended within callbacks do not stop other callbacks
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();

$after = function (callable $callback) use ($queue): void {
    cl_enqueue_marker($queue, null, $event);
    cl_set_event_callback($event, CL_COMPLETE, $callback);
    cl_finish($queue);
};
[$fibers, $ended] = [[], 0];
for ($i = 0; $i < 40; $i++) {
    $fibers[] = $fiber = new Fiber($after);
    $fiber->start(function () use (&$ended) {
        Fiber::suspend();
        $ended++;
    });
}
check('each is within its callback', count(array_filter($fibers, fn ($fiber) => $fiber->isSuspended())), 40);
$after(function () use (&$ran) {
    $ran = true;
});
check('the main script still gets its own', $ran, true);
array_map(fn ($fiber) => $fiber->resume(), $fibers);
check('all end', $ended, 40);
?>
--EXPECT--
each is within its callback: ok
the main script still gets its own: ok
all end: ok
