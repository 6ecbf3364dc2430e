--TEST--
Buffers are read and written whole or in part, blocking or not
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, 8, "ab\0\xffefgh");
check('whole', cl_enqueue_read_buffer($queue, $buffer), "ab\0\xffefgh");
check('part', cl_enqueue_read_buffer($queue, $buffer, 2, 4), 'ef');
check('rest', cl_enqueue_read_buffer($queue, $buffer, offset: 5), 'fgh');
check('nothing', cl_enqueue_read_buffer($queue, $buffer, 0), '');
check('write', cl_enqueue_write_buffer($queue, $buffer, 'CD', 2), true);

$data = strtoupper('gh');
cl_enqueue_write_buffer($queue, $buffer, $data, 6, false);
$data[0] = '?';
check('no block', cl_enqueue_read_buffer($queue, $buffer, blocking: false, event: $event), true);
check('its bytes', cl_get_event_data($event), 'abCDefGH');
check('its bytes again', cl_get_event_data($event), 'abCDefGH');
cl_enqueue_marker($queue, event: $marker);
check_failure('no read', fn () => cl_get_event_data($marker), 'Argument #1 ($event) must be the event of a read');
?>
--EXPECT--
whole: ok
part: ok
rest: ok
nothing: ok
write: ok
no block: ok
its bytes: ok
its bytes again: ok
no read: ok
