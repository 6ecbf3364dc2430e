--TEST--
A transfer that does not block keeps its string until it has ended
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
const SIZE = 3 << 20;
$buffer = cl_create_buffer($context, 0, SIZE);

keep_busy($context, $queue);
$data = str_repeat('a', SIZE);
cl_enqueue_write_buffer($queue, $buffer, $data, blocking: false);
$data[0] = 'b';
$data = str_repeat('c', SIZE);
check('string changed under a write', count_chars(cl_enqueue_read_buffer($queue, $buffer), 1), [ord('a') => SIZE]);

foreach (['cl_finish', 'cl_release'] as $end) {
    $other = cl_create_command_queue($context);
    keep_busy($context, $other);
    cl_enqueue_read_buffer($other, $buffer, blocking: false);
    cl_flush($other);
    $end($other);
    $bystander = str_repeat('z', SIZE);
    keep_busy($context, $queue);
    keep_busy($context, $queue);
    cl_enqueue_read_buffer($queue, $buffer, 1);
    check("unclaimed read, then $end", count_chars($bystander, 1), [ord('z') => SIZE]);
}
?>
--EXPECT--
string changed under a write: ok
unclaimed read, then cl_finish: ok
unclaimed read, then cl_release: ok
