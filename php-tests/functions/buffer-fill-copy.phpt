--TEST--
Fills and copies change just their range
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, 8);
cl_enqueue_fill_buffer($queue, $buffer, '.');
cl_enqueue_fill_buffer($queue, $buffer, 'ab', 2, 4);
check('fill', cl_enqueue_read_buffer($queue, $buffer), '..abab..');

$source = cl_create_buffer($context, CL_MEM_READ_WRITE, 4, 'WXYZ');
cl_enqueue_copy_buffer($queue, $source, $buffer, 1, 5, 2);
check('copy a part', cl_enqueue_read_buffer($queue, $buffer), '..abaXY.');
cl_enqueue_copy_buffer($queue, $source, $buffer);
check('copy all', cl_enqueue_read_buffer($queue, $buffer), 'WXYZaXY.');
cl_enqueue_copy_buffer($queue, $buffer, $buffer, 0, 6, 2);
check('copy within', cl_enqueue_read_buffer($queue, $buffer), 'WXYZaXWX');
check_failure('overlap', fn () => cl_enqueue_copy_buffer($queue, $buffer, $buffer, 0, 1, 4), '[MEM_COPY_OVERLAP]');

$wide = cl_create_buffer($context, CL_MEM_READ_WRITE, 256);
cl_enqueue_fill_buffer($queue, $wide, sample_bytes(128));
check('the longest pattern', cl_enqueue_read_buffer($queue, $wide), sample_bytes(128) . sample_bytes(128));
?>
--EXPECT--
fill: ok
copy a part: ok
copy all: ok
copy within: ok
overlap: ok
the longest pattern: ok
