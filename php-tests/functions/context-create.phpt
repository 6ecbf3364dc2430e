--TEST--
A context is made from a device, a list or a type, with properties in either form
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

$device = test_device();
['platform' => $platform, 'type' => $type] = cl_get_device_info($device);
$listed = [CL_CONTEXT_PLATFORM, $platform, 0];
$plain = ['devices' => [$device], 'properties' => [], 'num_devices' => 1];
check_has('device', cl_get_context_info(cl_create_context($device)), $plain);
check_has('list', cl_get_context_info(cl_create_context([$device, $device])), $plain);
check_has('properties as in C', cl_get_context_info(cl_create_context($device, $listed)), ['properties' => $listed]);
$keyed = cl_create_context($device, [CL_CONTEXT_PLATFORM => $platform], errcode: $errcode);
check('keyed properties', [cl_get_context_info($keyed, CL_CONTEXT_PROPERTIES), $errcode], [$listed, CL_SUCCESS]);

$typed = cl_create_context_from_type($type, $listed);
check('type', cl_get_context_info($typed, CL_CONTEXT_DEVICES), cl_get_device_ids($platform, $type));
check('default type', cl_get_context_info(cl_create_context_from_type(), CL_CONTEXT_DEVICES), cl_get_device_ids());
check('it works', read_ints(cl_create_command_queue($typed), int_buffer($typed, [7])), [7]);
check_failure('no such type', fn () => cl_create_context_from_type(CL_DEVICE_TYPE_CUSTOM), '[DEVICE_NOT_FOUND]');
check_failure('unknown property', fn () => cl_create_context($device, [0x2008 => 1]), '[INVALID_PROPERTY]');
check_failure('no devices', fn () => cl_create_context([]), 'ValueError: cl_create_context(): Argument #1 ($device)');
?>
--EXPECT--
device: ok
list: ok
properties as in C: ok
keyed properties: ok
type: ok
default type: ok
it works: ok
no such type: ok
unknown property: ok
no devices: ok
