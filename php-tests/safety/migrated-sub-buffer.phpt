--TEST--
A buffer and its sub-buffer keep their bytes through migrations to the host
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
foreach (['whole', 'part'] as $migrated) {
    $whole = cl_create_buffer($context, 0, 8, 'abcdefgh');
    cl_enqueue_copy_buffer($queue, $whole, $whole, 0, 6, 2);
    $part = cl_create_sub_buffer($whole, 0, 0, 4);
    cl_enqueue_migrate_mem_objects($queue, [$$migrated], CL_MIGRATE_MEM_OBJECT_HOST);
    cl_enqueue_write_buffer($queue, $part, 'XY', 1);
    cl_release($part);
    check($migrated, cl_enqueue_read_buffer($queue, $whole), 'aXYdefab');
}
?>
--EXPECT--
whole: ok
part: ok
