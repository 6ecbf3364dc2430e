--TEST--
A sub-buffer is a view of its parent
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$origin = intdiv(cl_get_device_info($device, CL_DEVICE_MEM_BASE_ADDR_ALIGN), 8);
$values = range(1, $origin);
$parent = int_buffer($context, $values);
$part = cl_create_sub_buffer($parent, CL_MEM_READ_WRITE, $origin, 8);
check_has('info', cl_get_mem_object_info($part), [
    'type' => CL_MEM_OBJECT_BUFFER,
    'size' => 8,
    'context' => $context,
    'associated_memobject' => $parent,
    'offset' => $origin,
]);
check('read', read_ints($queue, $part), array_slice($values, $origin / 4, 2));

launch($queue, build_kernel($context, ADD_SOURCE, 'add'), [$part, 1000], 2);
$values[$origin / 4] += 1000;
$values[$origin / 4 + 1] += 1000;
check('a kernel writes the parent', read_ints($queue, $parent), $values);
check_failure('misaligned', fn () => cl_create_sub_buffer($parent, 0, 1, 8), '[MISALIGNED_SUB_BUFFER_OFFSET]');
?>
--EXPECT--
info: ok
read: ok
a kernel writes the parent: ok
misaligned: ok
