--TEST--
opencl.device, then OPENCL_DEVICE, chooses the default device by name or kind
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$first = OpenCL\Device::all()[0];
$chosen = fn (string $setting, ?string $variable) => run_php([
    '-d', "opencl.device=\"$setting\"",
    '-r', 'try { echo OpenCL\Context::default()->device->name; } catch (OpenCL\Exception $e) { echo $e->getCode(); }',
], ['OPENCL_DEVICE' => $variable])[1];
check('no wish', $chosen('', null), OpenCL\Device::best()->name);
check('part of a name, in any case', $chosen('', strtoupper(substr($first->name, 1, 6))), $first->name);
check('a wrong variable', $chosen('', 'abacus'), (string) CL_DEVICE_NOT_FOUND);
check('the setting wins, and may be a kind', $chosen($first->kind, 'abacus'), $first->name);

$default = OpenCL\Context::default();
ini_set('opencl.device', 'abacus');
show_failure(fn () => OpenCL\Context::default());
show_failure(fn () => new OpenCL\Context());
check('a given device needs no choice', (new OpenCL\Context($first))->device, $first);
ini_restore('opencl.device');
check('the default is kept meanwhile', OpenCL\Context::default(), $default);
?>
--EXPECTF--
no wish: ok
part of a name, in any case: ok
a wrong variable: ok
the setting wins, and may be a kind: ok
OpenCL\Exception: clGetDeviceIDs() failed [DEVICE_NOT_FOUND]: opencl.device or OPENCL_DEVICE asks for "abacus"; the devices are %s
OpenCL\Exception: clGetDeviceIDs() failed [DEVICE_NOT_FOUND]: opencl.device or OPENCL_DEVICE asks for "abacus"; the devices are %s
a given device needs no choice: ok
the default is kept meanwhile: ok
