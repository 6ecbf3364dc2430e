--TEST--
docs/functions.md maps every entry point of cl.h
--FILE--
<?php
require __DIR__ . '/functions.inc';

preg_match_all('/^cl[A-Z]\w+(?=\()/m', file_get_contents('/usr/include/CL/cl.h'), $declared);
preg_match_all('/^\| (`cl[A-Z].*?) \| (.*) \|$/m', file_get_contents(__DIR__ . '/../../docs/functions.md'), $rows);
$mapped = $leftOut = [];
foreach (array_combine($rows[1], $rows[2]) as $names => $form) {
    preg_match_all('/\w+/', $names, $match);
    array_push($mapped, ...$match[0]);
    if (!preg_match('/`(cl_\w+)\(/', $form, $function) || !function_exists($function[1])) {
        array_push($leftOut, ...$match[0]);
    }
}
sort($declared[0]);
sort($mapped);
check('113 entry points', [count($mapped), $mapped], [113, $declared[0]]);
check('left out', $leftOut, [
    'clEnqueueNativeKernel',
    'clGetExtensionFunctionAddress',
    'clGetExtensionFunctionAddressForPlatform',
]);
?>
--EXPECT--
113 entry points: ok
left out: ok
