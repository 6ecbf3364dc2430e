--TEST--
A kernel without parameters runs, and its neighbours keep their signatures
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$source = 'kernel void idle(void) {} kernel void bare() {} kernel void put(global int *p, int n) { *p = n; }';
$built = cl_create_program_with_source($context, $source);
cl_build_program($built);
$loaded = cl_create_program_with_binary($context, null, cl_get_program_info($built, CL_PROGRAM_BINARIES));
cl_build_program($loaded);
$compiled = cl_create_program_with_source($context, '#include "all.h"');
cl_compile_program($compiled, headers: ['all.h' => cl_create_program_with_source($context, $source)]);

foreach (['built' => $built, 'loaded' => $loaded, 'linked' => cl_link_program($context, [$compiled])] as $how => $program) {
    $put = cl_create_kernel($program, 'put');
    cl_set_kernel_arg($put, 0, $out = cl_create_buffer($context, 0, 4));
    cl_set_kernel_arg($put, 1, 7);
    $launched = [cl_enqueue_task($queue, cl_create_kernel($program, 'idle')), cl_enqueue_task($queue, $put)];
    check($how, [$launched, read_ints($queue, $out)], [[true, true], [7]]);
}
?>
--EXPECT--
built: ok
loaded: ok
linked: ok
