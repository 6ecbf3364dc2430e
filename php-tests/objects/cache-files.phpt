--TEST--
A cached program is built again when any file that went into it changes
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$folder = folder_with([
    'main.cl' => "#include \"a.h\"\n" . STORE_VALUE,
    'computed.cl' => "#include HEADER\n" . STORE_VALUE,
    'lib/a.h' => '#include "b.h"',
    'lib/b.h' => '#define VALUE 1',
]);
$value = fn () => value_of($gpu->buildFile("$folder/main.cl", ['-I', "$folder/lib"]));
$computed = fn () => value_of($gpu->buildFile("$folder/computed.cl", [], ['HEADER' => "\"$folder/lib/b.h\""]));
check('at first', [$value(), $computed()], [1, 1]);
check('unchanged', builds_during($value), 0);

$time = filemtime("$folder/lib/b.h");
file_put_contents("$folder/lib/b.h", '#define VALUE 2');
touch("$folder/lib/b.h", $time);
check('a nested include, of the same size and age', [$value(), $computed()], [2, 2]);
file_put_contents("$folder/a.h", '#define VALUE 3');
check('a new file that hides an old one', $value(), 3);
?>
--EXPECT--
at first: ok
unchanged: ok
a nested include, of the same size and age: ok
a new file that hides an old one: ok
