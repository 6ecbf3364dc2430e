--TEST--
cl_release() closes a resource as fclose() does, and cl_stats() follows
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$before = cl_stats();
$change = fn () => array_map(fn ($now, $then) => $now - $then, cl_stats(), $before);
check('keys', array_keys($before), ['live_handles', 'device_bytes', 'host_bytes', 'programs_built', 'kernels_launched']);
$buffer = $copy = cl_create_buffer($context, 0, 1000);
check('made', $change(), [1, 1000, 0, 0, 0]);
cl_release($buffer);
check('released', [$change(), is_resource($copy), gettype($copy)], [[0, 0, 0, 0, 0], false, 'resource (closed)']);
check_failure('use', fn () => cl_enqueue_read_buffer($queue, $copy), 'is not a valid cl_mem resource');
check_failure('twice', fn () => cl_release($copy), 'TypeError');
check_failure('a stream', fn () => cl_release(STDOUT), 'TypeError');

cl_release($context);
$again = cl_get_command_queue_info($queue, CL_QUEUE_CONTEXT);
check('a queue keeps its context', run_add($queue, build_kernel($again, ADD_SOURCE, 'add')), [11, 12]);
cl_finish($queue);
check('counted', $change(), [0, 0, 0, 1, 1]);
?>
--EXPECT--
keys: ok
made: ok
released: ok
use: ok
twice: ok
a stream: ok
a queue keeps its context: ok
counted: ok
