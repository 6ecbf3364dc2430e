--TEST--
A callback may throw, wait, or use and release its own handle
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
keep_busy($context, $queue);
cl_finish($queue);
$handles = cl_stats()['live_handles'];
$onEnd = function (callable $callback) use ($queue): void {
    cl_enqueue_marker($queue, null, $event);
    cl_set_event_callback($event, CL_COMPLETE, $callback);
};

$log = [];
keep_busy($context, $queue);
$onEnd(function () use (&$log) {
    $log[] = 'called';
});
usleep(200_000);
$log[] = 'slept';
cl_finish($queue);
check('runs only in a call that waits', $log, ['slept', 'called']);

$onEnd(fn () => throw new DomainException('thrown'));
$onEnd(fn () => print("the next one still runs\n"));
outcome('throws', fn () => cl_finish($queue), 'thrown');
cl_finish($queue);

$depth = 0;
$again = function () use (&$again, &$depth, $onEnd, $queue) {
    if (++$depth < 2000) {
        $onEnd($again);
        cl_finish($queue);
    }
};
$again();
// Past a depth of 16, a callback is left for a later wait.
array_map(fn () => cl_finish($queue), range(1, 2000));
$again = null;
check('waits inside itself', $depth, 2000);

cl_enqueue_marker($queue, null, $own);
cl_set_event_callback($own, CL_COMPLETE, function ($given) use ($own) {
    check('gets its own handle', $given, $own);
    cl_release($own);
}, $own);
cl_finish($queue);

$buffer = cl_create_buffer($context, 0, 4);
cl_set_mem_object_destructor_callback($buffer, fn () => outcome('after release', fn () => cl_get_mem_object_info($buffer)));
cl_release($buffer);
check('nothing is left', cl_stats()['live_handles'], $handles);
?>
--EXPECT--
runs only in a call that waits: ok
throws: DomainException
the next one still runs
waits inside itself: ok
gets its own handle: ok
after release: TypeError
nothing is left: ok
