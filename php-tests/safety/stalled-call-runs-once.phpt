--TEST--
A wait that a callback sets free goes on where it was, and checks what the callback changed
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();

$stall = function (callable $then) use ($context, $queue): void {
    $gate = cl_create_user_event($context);
    cl_enqueue_marker($queue, null, $event);
    cl_set_event_callback($event, CL_COMPLETE, fn () => [cl_set_user_event_status($gate, CL_COMPLETE), $then()]);
    cl_enqueue_barrier($queue, [$gate]);
};
$buffer = cl_create_buffer($context, 0, 4, 'abcd');
$notices = 0;
set_error_handler(function () use (&$notices) {
    $notices++;
}, E_DEPRECATED);
$stall(fn () => null);
check('its arguments are read once', [cl_enqueue_read_buffer($queue, $buffer, 2.5), $notices], ['ab', 1]);

$stall(fn () => cl_release($buffer));
check('a handle that is released meanwhile', cl_enqueue_read_buffer($queue, $buffer), 'abcd');
$stall(fn () => throw new DomainException('mine'));
check('an exception comes alone', failure_of(fn () => cl_finish($queue)), 'DomainException: mine');

$buffer = cl_create_buffer($context, 0, 4);
$stall(function () use ($queue, $buffer, &$mapped) {
    cl_enqueue_unmap_mem_object($queue, $buffer, $mapped);
});
$mapped = cl_enqueue_map_buffer($queue, $buffer, blocking: false);
check_failure('memory that is unmapped meanwhile', fn () => $mapped->read(), 'not mapped');
?>
--EXPECT--
its arguments are read once: ok
a handle that is released meanwhile: ok
an exception comes alone: ok
memory that is unmapped meanwhile: ok
