--TEST--
A program is made from one string or a list, and built with options
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$parts = ['// ' . str_repeat('long ', 300) . "\n", 'kernel void add(global int *values, int amount)', '{ BODY }'];
$program = cl_create_program_with_source($context, $parts);
$info = ['context' => $context, 'num_devices' => 1, 'devices' => [$device], 'source' => implode($parts)];
check_has('info', cl_get_program_info($program), $info + ['num_kernels' => null]);
check('unbuilt', cl_get_program_build_info($program, name: CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);

$options = '-D BODY=values[get_global_id(0)]*=amount; -cl-mad-enable';
check('build', cl_build_program($program, $device, $options), true);
check_has('built', cl_get_program_info($program), ['num_kernels' => 1, 'kernel_names' => 'add']);
check_has('build info', cl_get_program_build_info($program, $device), [
    'build_status' => CL_BUILD_SUCCESS,
    'build_options' => $options,
    'binary_type' => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
]);
check('run', run_add($queue, cl_create_kernel($program, 'add')), [10, 20]);
cl_build_program($program, options: '-DBODY=values[get_global_id(0)]-=amount;');
check('rebuilt', run_add($queue, cl_create_kernel($program, 'add')), [-9, -8]);
?>
--EXPECT--
info: ok
unbuilt: ok
build: ok
built: ok
build info: ok
run: ok
rebuilt: ok
