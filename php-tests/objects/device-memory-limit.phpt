--TEST--
opencl.memory_limit bounds the process's device memory, kept memory included
--INI--
opencl.array_backend=device
opencl.memory_limit=10M
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

use OpenCL\NDArray;

$megabytes = fn (int $count) => fn () => $gpu->buffer($count << 20, 'uchar');
$array = fn (int $count) => fn () => NDArray::uniform([$count << 18])->eval();
$held = $megabytes(6)();
check_failure('a buffer', $megabytes(6), 'opencl.memory_limit is 10485760');
check_failure('an array', $array(6), 'opencl.memory_limit is 10485760');
check_failure('in another context', fn () => cl_create_buffer(setup()[0], 0, 6 << 20), 'MEM_OBJECT_ALLOCATION_FAILURE');
unset($held);
$array(6)();
check('what is only pooled makes room', count($megabytes(8)()), 8 << 20);
$gpu->remember('kept', $array(6));
check_failure('what is remembered counts', $megabytes(6), 'opencl.memory_limit');
check('never passed', cl_stats()['device_bytes'] <= 10 << 20, true);
check('a wrong value is refused', ini_set('opencl.memory_limit', 'lots'), false);
ini_set('opencl.memory_limit', '-1');
check('lifted', count($megabytes(16)()), 16 << 20);
?>
--EXPECT--
a buffer: ok
an array: ok
in another context: ok
what is only pooled makes room: ok
what is remembered counts: ok
never passed: ok
a wrong value is refused: ok
lifted: ok
