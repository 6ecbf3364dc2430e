--TEST--
The loader and the drivers are opened by the first call that needs them
--FILE--
<?php
require __DIR__ . '/safety.inc';
$hasLoader = fn () => str_contains(file_get_contents('/proc/self/maps'), 'libOpenCL.so');
ob_start();
phpinfo(INFO_MODULES);
ob_end_clean();
cl_pack(OpenCL\Type::of('int'), [cl_last_error(), ...array_values(cl_stats())]);
check('before', $hasLoader(), false);
test_device();
check('after', $hasLoader(), true);
?>
--EXPECT--
before: ok
after: ok
