--TEST--
Shared virtual memory starts as zeros, is bounded and aligned, and outlives its launch
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_SVM_CAPABILITIES, 'shared virtual memory');
?>
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$kernel = build_kernel($context, 'kernel void k(global float4 *p, global float4 *out) { *out = *p + 1; }', 'k');
$old = cl_svm_alloc($context, 0, 4096);
cl_enqueue_svm_mem_fill($queue, $old, 'X');
cl_finish($queue);
cl_svm_free($context, $old);
outcome('use after free', fn () => $old->read(), 'released');

$svm = cl_svm_alloc($context, 0, 4096, alignment: 1);
check('aligned for any type', $svm->address % 128, 0);
outcome('read while unmapped', fn () => $svm->read(), 'mapped');
cl_enqueue_svm_map($queue, $svm);
check('zeros', $svm->read(), str_repeat("\0", 4096));
outcome('read past the end', fn () => $svm->read(PHP_INT_MAX, 1));
cl_enqueue_svm_unmap($queue, $svm);
outcome('fill past the end', fn () => cl_enqueue_svm_mem_fill($queue, $svm, 'X', 1, PHP_INT_MAX));
outcome('copy past the end', fn () => cl_enqueue_svm_memcpy($queue, $svm, $svm, 4090, 0, 8));
outcome('pointer past the end', fn () => cl_set_kernel_arg_svm_pointer($kernel, 0, $svm, 4096));
outcome('misaligned pointer', fn () => cl_set_kernel_arg_svm_pointer($kernel, 0, $svm, 4), 'multiple of 16');

cl_set_kernel_arg_svm_pointer($kernel, 0, $svm, 16);
cl_set_kernel_arg($kernel, 1, $out = cl_create_buffer($context, 0, 16));
cl_svm_free($context, $svm);
keep_busy($context, $queue);
cl_enqueue_task($queue, $kernel);
cl_release($kernel);
check('freed before the launch', cl_enqueue_read_buffer($queue, $out), pack('f*', 1, 1, 1, 1));
?>
--EXPECT--
use after free: Error
aligned for any type: ok
read while unmapped: OpenCL\Exception
zeros: ok
read past the end: ValueError
fill past the end: ValueError
copy past the end: ValueError
pointer past the end: ValueError
misaligned pointer: ValueError
freed before the launch: ok
