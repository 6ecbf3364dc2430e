--TEST--
Guarded headers that all include each other do not multiply
--FILE--
<?php
require __DIR__ . '/objects.inc';
$files = ['main.cl' => "#include \"h24.h\"\n#define VALUE (f24() + f0())\n" . STORE_VALUE];
for ($i = 0, $includes = ''; $i <= 24; $includes = "#include \"h$i.h\"\n$includes", $i++) {
    $body = "{$includes}int f$i(void) { return $i + 1; }\n";
    $files["h$i.h"] = $i % 2 ? "#pragma once\n$body" : "// Part $i.\n#ifndef H$i\n#define H$i\n$body#endif\n";
}
check('value', value_of(OpenCL\Context::default()->buildFile(folder_with($files) . '/main.cl')), 26);

$term = "#ifndef SKIP\n+ 1\n#endif\n";
$sum = "kernel void store(global int *out) { *out = 0\n" . str_repeat("#include \"term.h\"\n", 50) . ';}';
$folder = folder_with(['term.h' => $term, 'main.cl' => $sum]);
check('a file that is meant to repeat does', value_of(OpenCL\Context::default()->buildFile("$folder/main.cl")), 50);
?>
--EXPECT--
value: ok
a file that is meant to repeat does: ok
