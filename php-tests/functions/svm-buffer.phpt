--TEST--
A buffer can stand over shared memory, and keeps it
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
[$context, $queue, $device] = setup();

$svm = cl_svm_alloc($context, 0, 64);
cl_enqueue_svm_mem_fill($queue, $svm, pack('l', 5));
$buffer = cl_create_buffer($context, CL_MEM_USE_HOST_PTR, 8, $svm);
check('it says so', cl_get_mem_object_info($buffer, CL_MEM_USES_SVM_POINTER), 1);
launch($queue, build_kernel($context, ADD_SOURCE, 'add'), [$buffer, 10], 2);
cl_enqueue_svm_map($queue, $svm);
check('one memory', $svm->read(12), pack('l*', 15, 15, 5));
cl_enqueue_svm_unmap($queue, $svm);
check_failure('too large', fn () => cl_create_buffer($context, CL_MEM_USE_HOST_PTR, 65, $svm), "the shared memory's 64 bytes, 65 given");
check_failure('without the flag', fn () => cl_create_buffer($context, 0, 8, $svm), 'must include CL_MEM_USE_HOST_PTR');
check_failure('in another context', fn () => cl_create_buffer(setup()[0], CL_MEM_USE_HOST_PTR, 8, $svm), 'another context');
cl_svm_free($context, $svm);
check('after the memory is freed', read_ints($queue, $buffer), [15, 15]);
?>
--EXPECT--
it says so: ok
one memory: ok
too large: ok
without the flag: ok
in another context: ok
after the memory is freed: ok
