--TEST--
The original's functions, parameters, constants and info keys are kept
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';
require __DIR__ . '/original.inc';

$functions = [];
foreach (ORIGINAL_FUNCTIONS as $name => $original) {
    $spell = fn ($p) => ($p->isOptional() ? '?' : '') . ($p->isPassedByReference() ? '&' : '') . $p->name;
    $ours = implode(' ', array_map($spell, (new ReflectionFunction($name))->getParameters()));
    // Only optional parameters may follow.
    $functions[$name] = preg_match('/^' . preg_quote($original) . '( \?\S+)*$/', $ours) ? $original : $ours;
}
check('17 functions', [count($functions), $functions], [17, ORIGINAL_FUNCTIONS]);

$constants = [];
foreach (words(ORIGINAL_CONSTANTS) as $word) {
    [$name, $value] = explode('=', $word) + [1 => end($constants) + 1];
    $constants["CL_$name"] = (int) $value;
}
$different = array_diff_assoc($constants, get_defined_constants(true)['opencl']);
check('350 constants', [count($constants), $different], [350, []]);

$device = cl_get_device_info(test_device());
$keys = fn ($info, $original) => array_slice(array_keys($info), 0, 1 + count(words($original)));
$platform = cl_get_platform_info($device['platform']);
check('platform keys', $keys($platform, ORIGINAL_PLATFORM_KEYS), ['id', ...words(ORIGINAL_PLATFORM_KEYS)]);
check('device keys', $keys($device, ORIGINAL_DEVICE_KEYS), ['id', ...words(ORIGINAL_DEVICE_KEYS)]);
check('its class names are free', array_filter(['Cl', 'Cl\Platform', 'Cl\Device'], class_exists(...)), []);
?>
--EXPECT--
17 functions: ok
350 constants: ok
platform keys: ok
device keys: ok
its class names are free: ok
