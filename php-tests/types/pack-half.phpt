--TEST--
Halves unpack and round as the device's vload_half() and vstore_half_rte() do
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/../common.inc';

$gpu = OpenCL\Context::default();
$program = $gpu->build('
    kernel void widen(global const half *in, global float *out)
    { out[get_global_id(0)] = vload_half(get_global_id(0), in); }
    kernel void narrow(global const float *in, global half *out)
    { vstore_half_rte(in[get_global_id(0)], get_global_id(0), out); }');
// Every normal half; a device may flush the smaller ones.
$bytes = pack('S*', ...range(0x0400, 0x7bff));
$halves = cl_unpack(CL_C_TYPE_HALF, $bytes);
$wide = $gpu->buffer(count($halves));
$program->kernel('widen')->run([$gpu->buffer($bytes, 'half'), $wide], count($halves));
check('unpacked', $halves === $wide->toArray(), true);

$ties = array_map(fn ($low, $high) => -($low + $high) / 2, array_slice($halves, 0, -1), array_slice($halves, 1));
$narrow = $gpu->buffer(count($ties), 'half');
$program->kernel('narrow')->run([$gpu->buffer($ties), $narrow], count($ties));
check('ties', cl_pack(CL_C_TYPE_HALF, $ties) === $narrow->toBytes(), true);
check('just past a tie', cl_pack(CL_C_TYPE_HALF, [1 + 2 ** -11 + 2 ** -40]), pack('S', 0x3c01));
?>
--EXPECT--
unpacked: ok
ties: ok
just past a tie: ok
