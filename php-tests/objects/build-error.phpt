--TEST--
A BuildException has the compiler's log, with the user's line numbers
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$source = "kernel void k(global int *out)\n{\n    *out = nonsense;\n}";
foreach (['first', 'second'] as $time) {
    try {
        $gpu->build($source, defines: ['A' => 1, 'B' => 'two']);
    } catch (OpenCL\BuildException $error) {
        check("$time time", [first_error_place($error->log), str_contains($error->log, 'nonsense')], ['source:3', true]);
    }
}
check('message', str_contains($error->getMessage(), $error->log), true);
check('code and place', [$error->getCode(), $error->getFile()], [CL_BUILD_PROGRAM_FAILURE, __FILE__]);
check('parents', array_keys(class_parents($error)), ['OpenCL\Exception', 'RuntimeException', 'Exception']);
?>
--EXPECT--
first time: ok
second time: ok
message: ok
code and place: ok
parents: ok
