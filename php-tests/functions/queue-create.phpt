--TEST--
A queue takes its properties as flags or as a list, and tells them back
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue, $device] = setup();
$expected = ['context' => $context, 'device' => $device, 'properties' => 0, 'size' => null, 'device_default' => null];
check_has('defaults', cl_get_command_queue_info(cl_create_command_queue($context)), $expected);
$flags = CL_QUEUE_PROFILING_ENABLE;
$flagsOf = fn ($given) => cl_get_command_queue_info(cl_create_command_queue($context, null, $given))['properties'];
check('flags', $flagsOf($flags), $flags);
check('keyed', $flagsOf([CL_QUEUE_PROPERTIES => $flags]), $flags);
check('as in C', $flagsOf([CL_QUEUE_PROPERTIES, $flags, 0]), $flags);
check('empty', $flagsOf([]), 0);
check_failure('unknown flag', fn () => cl_create_command_queue($context, null, 1 << 20), '[INVALID_VALUE]');
check_failure('odd list', fn () => cl_create_command_queue($context, null, [CL_QUEUE_PROPERTIES]), '($properties)');
?>
--EXPECT--
defaults: ok
flags: ok
keyed: ok
as in C: ok
empty: ok
unknown flag: ok
odd list: ok
