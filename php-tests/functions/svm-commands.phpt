--TEST--
Shared memory is filled, copied, migrated and freed
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_SVM_CAPABILITIES, 'shared virtual memory');
?>
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$before = cl_stats()['device_bytes'];
[$source, $target] = [cl_svm_alloc($context, 0, 8), cl_svm_alloc($context, 0, 8)];
cl_enqueue_svm_mem_fill($queue, $source, 'wxyz');
cl_enqueue_svm_mem_fill($queue, $target, '.', 1, 6);
cl_enqueue_svm_memcpy($queue, $target, $source, 2, 3, 3);
cl_enqueue_svm_migrate_mem($queue, [$source, $target], event: $migrated);
cl_enqueue_svm_map($queue, $target, wait_for: [$migrated]);
check('contents', $target->read(), "\0.zwx..\0");
check('migration', cl_get_event_info($migrated, CL_EVENT_COMMAND_TYPE), CL_COMMAND_SVM_MIGRATE_MEM);
cl_enqueue_svm_unmap($queue, $target);
cl_finish($queue);

cl_svm_free($context, $source);
check('freed now', cl_stats()['device_bytes'] - $before, 8);
cl_enqueue_svm_free($queue, [$target]);
cl_finish($queue);
check('freed in turn', cl_stats()['device_bytes'] - $before, 0);
check_failure('dead', fn () => $source->read(), 'has been released');
check_failure('dead too', fn () => cl_enqueue_svm_map($queue, $target), 'has been released');
?>
--EXPECT--
contents: ok
migration: ok
freed now: ok
freed in turn: ok
dead: ok
dead too: ok
