--TEST--
A callback still runs when its queue was dropped without a flush
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$other = cl_create_command_queue($context);
cl_enqueue_fill_buffer($other, cl_create_buffer($context, 0, 4), 'x', event: $event);
$called = false;
cl_set_event_callback($event, CL_COMPLETE, function () use (&$called) {
    $called = true;
});
$other = $event = null;
for ($turn = 0; !$called && $turn < 3000; $turn++) {
    usleep(10_000);
    cl_finish($queue);
}
check('called', $called, true);
?>
--EXPECT--
called: ok
