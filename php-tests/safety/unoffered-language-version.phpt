--TEST--
A program in a version of OpenCL C that the device may not offer builds or fails, and the script goes on
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context] = setup();
foreach (['CL2.0', 'CL3.0', 'CL9.9'] as $version) {
    $program = cl_create_program_with_source($context, 'global int n = 0; kernel void k(global int *p) { *p = ++n; }');
    $built = @cl_build_program($program, null, "-cl-std=$version");
    check($version, is_resource(@cl_create_kernel($program, 'k')), $built);
}
?>
--EXPECT--
CL2.0: ok
CL3.0: ok
CL9.9: ok
