--TEST--
A kernel follows a pointer that is stored in shared memory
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
$source = 'kernel void follow(global ulong *link) { *(global int *)*link = 42; }';
$kernel = build_kernel($context, $source, 'follow');
[$link, $target] = [cl_svm_alloc($context, 0, 8), cl_svm_alloc($context, 0, 4)];
cl_enqueue_svm_mem_fill($queue, $link, cl_pack(CL_C_TYPE_ULONG, [$target->address]));

check('named', cl_set_kernel_exec_info($kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, [$target]), true);
launch($queue, $kernel, [$link]);
cl_enqueue_svm_map($queue, $target);
check('written', $target->read(), pack('l', 42));
cl_enqueue_svm_unmap($queue, $target);
cl_finish($queue);

$before = cl_stats()['device_bytes'];
unset($target);
check('the kernel holds it', cl_stats()['device_bytes'], $before);
check_failure('unknown name', fn () => cl_set_kernel_exec_info($kernel, 1, true), 'CL_KERNEL_EXEC_INFO_*');
?>
--EXPECT--
named: ok
written: ok
the kernel holds it: ok
unknown name: ok
