--TEST--
Built-in kernels are asked of the driver only by the names that it lists
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_BUILT_IN_KERNELS, 'built-in kernels');
?>
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, , $device] = setup();
$listed = cl_get_device_info($device, CL_DEVICE_BUILT_IN_KERNELS);
$first = explode(';', $listed)[0];
$unknown = fn () => cl_create_program_with_built_in_kernels($context, null, [$first, 'absent']);
check_failure('unknown', $unknown, "[INVALID_VALUE]: \"absent\" is not among the built-in kernels $listed");

// Packages of PoCL list kernels whose source they leave out.
$program = cl_create_program_with_built_in_kernels($context, $device, $first, $errcode);
$outcome = $program ? cl_get_kernel_info(cl_create_kernel($program, $first), CL_KERNEL_FUNCTION_NAME) : $errcode;
check('listed', $outcome, $program ? $first : CL_BUILD_PROGRAM_FAILURE);
?>
--EXPECT--
unknown: ok
listed: ok
