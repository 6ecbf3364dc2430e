--TEST--
Arguments are checked for a kernel from a binary or a link too
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context] = setup();
$source = 'kernel void k(global int *p) {}';
$built = cl_get_kernel_info(build_kernel($context, $source, 'k'), CL_KERNEL_PROGRAM);
$loaded = cl_create_program_with_binary($context, null, cl_get_program_info($built, CL_PROGRAM_BINARIES));
cl_build_program($loaded);
outcome('from a binary', fn () => cl_set_kernel_arg(cl_create_kernel($loaded, 'k'), 0, 0x1234), 'global int *p');

$compiled = cl_create_program_with_source($context, $source);
cl_compile_program($compiled);
try {
    cl_set_kernel_arg(cl_create_kernel(cl_link_program($context, [$compiled]), 'k'), 0, 0x1234);
} catch (TypeError | ValueError $error) {
    echo str_contains($error->getMessage(), 'parameter 0') ? "from a link: refused\n" : $error->getMessage();
}
?>
--EXPECT--
from a binary: TypeError
from a link: refused
