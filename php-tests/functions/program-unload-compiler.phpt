--TEST--
Kernels run and programs build after the compiler is unloaded
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$kernel = build_kernel($context, ADD_SOURCE, 'add');
check('unload', cl_unload_platform_compiler(cl_get_device_info($device, CL_DEVICE_PLATFORM)), true);
check('old kernel', run_add($queue, $kernel), [11, 12]);
check('new kernel', run_add($queue, build_kernel($context, strtr(ADD_SOURCE, '+', '*'), 'add')), [10, 20]);
?>
--EXPECT--
unload: ok
old kernel: ok
new kernel: ok
