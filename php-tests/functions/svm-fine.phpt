--TEST--
Fine-grained shared memory needs no map
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless(fn () => device_has(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER), 'fine-grained SVM');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$memory = cl_svm_alloc($context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 8);
$memory->write(pack('l*', 1, 2));
launch($queue, build_kernel($context, ADD_SOURCE, 'add'), [$memory, 10], 2);
cl_finish($queue);
check('result', $memory->read(), pack('l*', 11, 12));
check_failure('past the end', fn () => $memory->read(8, 1), 'ValueError');
?>
--EXPECT--
result: ok
past the end: ok
