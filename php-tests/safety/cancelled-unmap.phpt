--TEST--
A map or an unmap that fails through a user event leaves nothing mapped in the driver
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$other = cl_create_command_queue($context);
$endings = [
    'mapped before' => ['map' => CL_COMPLETE, 'unmap' => -1],
    'mapped after' => ['unmap' => -1, 'map' => CL_COMPLETE],
    'never mapped' => ['map' => -1, 'unmap' => CL_COMPLETE],
];
foreach ($endings as $label => $statuses) {
    $buffer = cl_create_buffer($context, 0, 4, 'abcd');
    $gates = ['map' => cl_create_user_event($context), 'unmap' => cl_create_user_event($context)];
    $mapping = cl_enqueue_map_buffer($other, $buffer, blocking: false, wait_for: [$gates['map']]);
    cl_enqueue_unmap_mem_object($queue, $buffer, $mapping, [$gates['unmap']]);
    foreach ($statuses as $gate => $status) {
        cl_set_user_event_status($gates[$gate], $status);
    }
    outcome($label, fn () => cl_finish($queue), 'UNMAP_MEM_OBJECT');
    @cl_finish($other);
    check('maps', cl_get_mem_object_info($buffer, CL_MEM_MAP_COUNT), 0);
    check('contents', cl_enqueue_read_buffer($queue, $buffer), 'abcd');
}

cl_enqueue_marker($queue, [$gate = cl_create_user_event($context)]);
cl_set_user_event_status($gate, -1);
outcome('a map that reports an earlier failure', fn () => cl_enqueue_map_buffer($queue, $buffer), 'MARKER');
cl_finish($queue);
check('maps', cl_get_mem_object_info($buffer, CL_MEM_MAP_COUNT), 0);
?>
--EXPECT--
mapped before: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
maps: ok
contents: ok
mapped after: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
maps: ok
contents: ok
never mapped: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
maps: ok
contents: ok
a map that reports an earlier failure: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
maps: ok
