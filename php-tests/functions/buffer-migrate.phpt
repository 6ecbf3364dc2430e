--TEST--
Migration is a command that keeps the contents
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$buffers = [int_buffer($context, [1]), int_buffer($context, [2])];
cl_enqueue_migrate_mem_objects($queue, $buffers, CL_MIGRATE_MEM_OBJECT_HOST);
cl_enqueue_migrate_mem_objects($queue, $buffers, event: $event);
cl_wait_for_events([$event]);
check_has('event', cl_get_event_info($event), [
    'command_type' => CL_COMMAND_MIGRATE_MEM_OBJECTS,
    'command_execution_status' => CL_COMPLETE,
]);
check('contents', [read_ints($queue, $buffers[0]), read_ints($queue, $buffers[1])], [[1], [2]]);
?>
--EXPECT--
event: ok
contents: ok
