--TEST--
One kernel writes to a pipe and another reads it
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_PIPE_SUPPORT, 'pipes');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$pipe = cl_create_pipe($context, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, 4, 16);
check_has('info', cl_get_pipe_info($pipe), ['packet_size' => 4, 'max_packets' => 16]);
check('type', cl_get_mem_object_info($pipe, CL_MEM_TYPE), CL_MEM_OBJECT_PIPE);

$produce = build_kernel($context, '
    kernel void produce(write_only pipe int out) { for (int i = 1; i <= 3; i++) write_pipe(out, &i); }
    kernel void consume(read_only pipe int in, global int *out) { while (read_pipe(in, out) == 0) out++; }
', 'produce', '-cl-std=CL3.0');
$consume = cl_create_kernel(cl_get_kernel_info($produce, CL_KERNEL_PROGRAM), 'consume');
launch($queue, $produce, [$pipe]);
launch($queue, $consume, [$pipe, $out = int_buffer($context, [0, 0, 0, 0])]);
check('packets', read_ints($queue, $out), [1, 2, 3, 0]);
?>
--EXPECT--
info: ok
type: ok
packets: ok
