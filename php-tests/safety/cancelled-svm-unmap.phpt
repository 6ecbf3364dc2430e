--TEST--
Shared memory whose unmap or map fails through a user event keeps what was written, and can be mapped again
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_SVM_CAPABILITIES, 'shared virtual memory');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
[$memory, $copy] = [cl_svm_alloc($context, 0, 4), cl_svm_alloc($context, 0, 4)];
cl_enqueue_svm_map($queue, $memory, CL_MAP_WRITE);
$memory->write('abcd');
cl_enqueue_svm_unmap($queue, $memory, [$gate = cl_create_user_event($context)]);
cl_set_user_event_status($gate, -1);
outcome('finish', fn () => cl_finish($queue), 'SVM_UNMAP');
cl_enqueue_marker($queue, [$gate = cl_create_user_event($context)]);
cl_set_user_event_status($gate, -1);
outcome('map', fn () => cl_enqueue_svm_map($queue, $memory), 'MARKER');
cl_enqueue_svm_memcpy($queue, $copy, $memory);
foreach ([$copy, $memory] as $each) {
    cl_enqueue_svm_map($queue, $each);
    check('contents', $each->read(), 'abcd');
    cl_enqueue_svm_unmap($queue, $each);
}
?>
--EXPECT--
finish: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
map: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
contents: ok
contents: ok
