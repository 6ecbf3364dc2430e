--TEST--
Coarse-grained shared memory passes between host and kernel by map and unmap
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_SVM_CAPABILITIES, 'shared virtual memory');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$kernel = build_kernel($context, ADD_SOURCE, 'add');
$memory = cl_svm_alloc($context, CL_MEM_READ_WRITE, 16, 128);
check('size and alignment', [$memory->size, $memory->address % 128], [16, 0]);
check_failure('not mapped', fn () => $memory->read(), 'must be mapped first');

cl_enqueue_svm_map($queue, $memory, CL_MAP_WRITE);
$memory->write(pack('l*', 1, 2, 3), 4);
cl_enqueue_svm_unmap($queue, $memory);
launch($queue, $kernel, [$memory, 10], 4);
cl_set_kernel_arg_svm_pointer($kernel, 0, $memory, 8);
cl_enqueue_nd_range_kernel($queue, $kernel, 1);
cl_enqueue_svm_map($queue, $memory);
check('whole and at an offset', $memory->read(), pack('l*', 10, 11, 22, 13));
cl_enqueue_svm_unmap($queue, $memory);
check_failure('unmapped', fn () => $memory->read(), 'must be mapped first');
?>
--EXPECT--
size and alignment: ok
not mapped: ok
whole and at an offset: ok
unmapped: ok
