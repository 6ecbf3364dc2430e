--TEST--
Mapped memory reads and writes the buffer, within bounds, until it is unmapped
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$buffer = cl_create_buffer($context, CL_MEM_ALLOC_HOST_PTR, 8, 'abcdefgh');
$mapped = cl_enqueue_map_buffer($queue, $buffer, CL_MAP_READ | CL_MAP_WRITE, 2, 4);
check('read', [$mapped->size, $mapped->read(), $mapped->read(2, 1)], [4, 'cdef', 'de']);
$mapped->write('EF', 2);
check_failure('past the end', fn () => $mapped->write('xyz', 2), 'ValueError');
cl_enqueue_unmap_mem_object($queue, $buffer, $mapped);
check('written', cl_enqueue_read_buffer($queue, $buffer), 'abcdEFgh');
check_failure('dead', fn () => $mapped->read(), 'Error: This OpenCL\MappedMemory has been released');

$mapped = cl_enqueue_map_buffer($queue, $buffer, blocking: false);
check('a read waits for the map', $mapped->read(), 'abcdEFgh');
check_failure('read-only', fn () => $mapped->write('x'), 'mapped for reading only');
unset($mapped);

cl_enqueue_map_buffer($queue, $buffer, CL_MAP_WRITE_INVALIDATE_REGION)->write('12345678');
check('dropping unmaps', cl_enqueue_read_buffer($queue, $buffer), '12345678');
?>
--EXPECT--
read: ok
past the end: ok
written: ok
dead: ok
a read waits for the map: ok
read-only: ok
dropping unmaps: ok
