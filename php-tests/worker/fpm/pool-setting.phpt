--TEST--
A pool chooses its device with opencl.device
--SKIPIF--
<?php require __DIR__ . '/../../common.inc'; skip_without('php-fpm'); ?>
--FILE--
<?php
require __DIR__ . '/../worker.inc';
$page = 'try { OpenCL\Context::default(); } catch (OpenCL\Exception $error) { echo cl_error_name($error->getCode()); }';
echo (new Worker\Fpm(['page' => $page], pool: ['php_admin_value[opencl.device] = abacus']))->get('page');
?>
--EXPECT--
DEVICE_NOT_FOUND
