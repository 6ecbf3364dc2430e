--TEST--
Sub-buffers that overlap can be written in turn and released in any order, or are refused as unsupported
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue, $device] = setup();
$unit = intdiv(cl_get_device_info($device, CL_DEVICE_MEM_BASE_ADDR_ALIGN), 8);
$kernel = build_kernel($context, 'kernel void put(global uchar *p, uchar c) { p[get_global_id(0)] = c; }', 'put');
$whole = cl_create_buffer($context, 0, 8 * $unit);
[$expected, $parts, $wrong] = [str_repeat("\0", 8 * $unit), [], []];
mt_srand(1);
for ($turn = 0; $turn < 400; $turn++) {
    $slot = mt_rand(0, 4);
    if (!isset($parts[$slot]) || mt_rand(0, 3) === 0) {
        [$origin, $size] = [$unit * mt_rand(0, 4), $unit * mt_rand(1, 4)];
        $part = @cl_create_sub_buffer($whole, 0, $origin, $size);
        if (!$part && str_contains(error_get_last()['message'], 'does not support sub-buffers that overlap')) {
            $parts = [];
            cl_set_kernel_arg($kernel, 0, null);
            $part = cl_create_sub_buffer($whole, 0, $origin, $size);
        }
        $parts[$slot] = [$part, $origin, $size];
    }
    [$part, $origin, $size] = $parts[$slot];
    if ($turn % 3 === 0) {
        cl_set_kernel_arg($kernel, 0, $part);
        cl_set_kernel_arg($kernel, 1, $turn % 256);
        cl_enqueue_nd_range_kernel($queue, $kernel, $size, 1);
    } else {
        cl_enqueue_write_buffer($queue, $part, str_repeat(chr($turn % 256), $size));
    }
    $expected = substr_replace($expected, str_repeat(chr($turn % 256), $size), $origin, $size);
    if ($turn % 25 === 24 && cl_enqueue_read_buffer($queue, $whole) !== $expected) {
        $wrong[] = $turn;
    }
}
check('contents', $wrong, []);
?>
--EXPECT--
contents: ok
