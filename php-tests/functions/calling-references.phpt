--TEST--
$errcode and $event are set through any reference, and respect a typed property
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$holder = new class {
    public int $int = 1;
    public string $text = '';
    public array $list = [];
    public mixed $any = null;
};
cl_create_buffer($context, 0, 0, errcode: $holder->int);
cl_create_buffer($context, 0, 0, errcode: $holder->text);
cl_create_buffer($context, 0, 0, errcode: $codes['new key']);
check('coerced', [$holder->int, $holder->text, $codes], [-61, '-61', ['new key' => -61]]);
check_failure('refused', fn () => cl_create_buffer($context, 0, 4, errcode: $holder->list), 'Cannot assign int');
$strict = eval('declare(strict_types=1); return fn () => cl_create_buffer($context, 0, 4, errcode: $holder->text);');
check_failure('strict', $strict, 'Cannot assign int');

cl_enqueue_marker($queue, event: $holder->any);
cl_enqueue_marker($queue, [$holder->any], $holder->any);
check('event', get_resource_type($holder->any), 'cl_event');
check_failure('event refused', fn () => cl_enqueue_marker($queue, event: $holder->int), 'Cannot assign resource');
cl_finish($queue);
$before = cl_stats()['live_handles'];
$holder->any = null;
check('one event was left', $before - cl_stats()['live_handles'], 1);
?>
--EXPECT--
coerced: ok
refused: ok
strict: ok
event: ok
event refused: ok
one event was left: ok
