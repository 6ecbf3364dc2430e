--TEST--
Rectangles are read, written and copied as the specification's formula says
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
[$bytes, $blank] = [sample_bytes(240), str_repeat("\0", 240)];
$buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, 240, $bytes);
[$from, $to, $region] = [[1, 2, 1, 10, 60], [2, 1, 1, 8, 32], [3, 2, 2]];
$expected = copy_rectangle($bytes, $from, $blank, $to, $region);

$read = cl_enqueue_read_buffer_rect($queue, $buffer, [1, 2, 1], [2, 1, 1], $region, 10, 60, 8, 32);
check('read', $read, rtrim($expected, "\0"));
$flat = cl_enqueue_read_buffer_rect($queue, $buffer, [1, 2], [], [3, 2], buffer_row_pitch: 10);
check('two dimensions', $flat, substr($bytes, 21, 3) . substr($bytes, 31, 3));
cl_enqueue_read_buffer_rect($queue, $buffer, [1, 2], [], [3, 2], 10, blocking: false, event: $event);
check('no block', cl_get_event_data($event), $flat);

$target = cl_create_buffer($context, CL_MEM_READ_WRITE, 240);
cl_enqueue_write_buffer_rect($queue, $target, $bytes, [2, 1, 1], [1, 2, 1], $region, 8, 32, 10, 60);
check('write', cl_enqueue_read_buffer($queue, $target), $expected);

$target = cl_create_buffer($context, CL_MEM_READ_WRITE, 240);
cl_enqueue_copy_buffer_rect($queue, $buffer, $target, [1, 2, 1], [2, 1, 1], $region, 10, 60, 8, 32);
check('copy', cl_enqueue_read_buffer($queue, $target), $expected);
?>
--EXPECT--
read: ok
two dimensions: ok
no block: ok
write: ok
copy: ok
