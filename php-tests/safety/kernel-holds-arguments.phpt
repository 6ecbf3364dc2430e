--TEST--
A kernel keeps its arguments, and a launch all that it uses
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$kernel = build_kernel($context, 'kernel void k(global const int *in, global int *out) { out[0] += in[1]; }', 'k');
$out = cl_create_buffer($context, 0, 4);
cl_set_kernel_arg($kernel, 1, $out);
$reuseFreedMemory = fn () => array_map(fn () => cl_create_buffer($context, 0, 8, 'XXXXXXXX'), range(1, 50));

cl_set_kernel_arg($kernel, 0, $in = cl_create_buffer($context, 0, 8, pack('l*', 0, 1)));
cl_release($in);
$others = $reuseFreedMemory();
cl_enqueue_task($queue, $kernel);
check('released before the launch', read_ints($queue, $out), [1]);

keep_busy($context, $queue);
cl_set_kernel_arg($kernel, 0, cl_create_buffer($context, CL_MEM_USE_HOST_PTR, 8, pack('l*', 0, 20)));
cl_enqueue_task($queue, $kernel);
cl_set_kernel_arg($kernel, 0, cl_create_sub_buffer(cl_create_buffer($context, 0, 8, pack('l*', 0, 300)), 0, 0, 8));
cl_enqueue_task($queue, $kernel);
cl_release($kernel);
$others = $reuseFreedMemory();
check('replaced and released after it', read_ints($queue, $out), [321]);
?>
--EXPECT--
released before the launch: ok
replaced and released after it: ok
