--TEST--
Every constant of Khronos's cl.h is registered with its value
--FILE--
<?php
require __DIR__ . '/functions.inc';

preg_match_all('~^#define (CL_\w+) +(.+?) *(?:/\*.*)?$~m', file_get_contents('/usr/include/CL/cl.h'), $defines);
$header = [];
foreach (array_combine($defines[1], $defines[2]) as $name => $expression) {
    // The header's expressions are valid PHP, and name only its earlier constants.
    $header[$name] = eval('return ' . strtr($expression, $header) . ';');
}
check('the header was read', count($header) > 400, true);
check('missing or different', array_diff_assoc($header, get_defined_constants(true)['opencl']), []);

$errors = array_filter($header, fn ($value) => $value < 0);
unset($errors['CL_BUILD_NONE'], $errors['CL_BUILD_ERROR'], $errors['CL_BUILD_IN_PROGRESS']);
check('error names', array_map(fn ($code) => 'CL_' . cl_error_name($code), array_values($errors)), array_keys($errors));
?>
--EXPECT--
the header was read: ok
missing or different: ok
error names: ok
