--TEST--
Every host-pointer flag gives a working buffer, and never changes the script's string
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$kernel = build_kernel($context, ADD_SOURCE, 'add');
$sets = [
    'none' => 0,
    'use' => CL_MEM_USE_HOST_PTR,
    'copy' => CL_MEM_COPY_HOST_PTR,
    'pinned' => CL_MEM_ALLOC_HOST_PTR,
    'pinned copy' => CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
];
foreach ($sets as $name => $flags) {
    $flags |= CL_MEM_READ_WRITE;
    $data = pack('l*', 1, 2);
    $buffer = cl_create_buffer($context, $flags, 8, $data);
    launch($queue, $kernel, [$buffer, 10], 2);
    $info = cl_get_mem_object_info($buffer);
    check(
        $name,
        [read_ints($queue, $buffer), $data, $info['flags'], read_ints($queue, cl_create_buffer($context, $flags, 8))],
        [[11, 12], pack('l*', 1, 2), $flags, [0, 0]],
    );
}
$clash = fn () => cl_create_buffer($context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 1, 'x');
check_failure('use and copy', $clash, '[INVALID_VALUE]');
?>
--EXPECT--
none: ok
use: ok
copy: ok
pinned: ok
pinned copy: ok
use and copy: ok
