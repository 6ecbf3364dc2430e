--TEST--
Programs are shared only where source, defines and options are all the same
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$source = "#ifndef D\n#define D 0\n#endif\n#ifndef DD\n#define DD 4\n#endif\n" . STORE_VALUE;
$build = fn (array $options, array $defines = []) => $gpu->build($source, $options, $defines);
check('defines', [value_of($build([], ['VALUE' => 1])), value_of($build([], ['VALUE' => 2]))], [1, 2]);
check('again', builds_during(fn () => $build([], ['VALUE' => 1])), 0);
check('two options', value_of($build(['-DVALUE=10', '-DD'])), 10);
check('one option with the same text', value_of($build(['-DVALUE=10 -DD'])), 6);
check('another context', builds_during(fn () => (new OpenCL\Context())->build($source, [], ['VALUE' => 1])), 1);
cl_release($build([], ['VALUE' => 1]));
check('after one user released it', value_of($build([], ['VALUE' => 1])), 1);
?>
--EXPECT--
defines: ok
again: ok
two options: ok
one option with the same text: ok
another context: ok
after one user released it: ok
