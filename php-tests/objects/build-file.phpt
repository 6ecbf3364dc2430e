--TEST--
buildFile() finds includes beside each file, then in -I folders, wherever they lie
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$folder = folder_with([
    "my \"kernels\" é/main.cl" => "\u{feff}#include \"parts/a.h\"\r\n#include <lib.h>\r\n" . STORE_VALUE,
    "my \"kernels\" é/parts/a.h" => "\u{feff}#pragma once\r\n#include \"b.h\"\r\n#include \"a.h\"\r\n#define A \\\r\n  (B + 10)",
    "my \"kernels\" é/parts/b.h" => "// caf\xe9\n#define B 1\n",
    "my \"kernels\" é/lib.h" => '#error angle brackets do not look here',
    'other lib/b.h' => '#error the nearer file wins',
    'other lib/lib.h' => '#define VALUE (A + 100)',
]);
check('absolute', value_of($gpu->buildFile("$folder/my \"kernels\" é/main.cl", ['-I', "$folder/other lib"])), 111);
chdir($folder);
check('relative', value_of($gpu->buildFile('my "kernels" é/main.cl', ['-Iother lib'])), 111);
check('from a string', value_of($gpu->build("#include \"lib.h\"\n" . STORE_VALUE, ['-I', 'other lib'], ['A' => 5])), 105);
show_failure(fn () => $gpu->buildFile('absent.cl'));
show_failure(fn () => $gpu->buildFile('other lib'));
show_failure(fn () => $gpu->buildFile(''));
show_failure(fn () => $gpu->buildFile("a\0.cl"));
file_put_contents('wide.cl', "\xff\xfek\0e\0");
show_failure(fn () => $gpu->buildFile('wide.cl'));
?>
--EXPECTF--
absolute: ok
relative: ok
from a string: ok
OpenCL\Exception: open() failed [INVALID_VALUE]: absent.cl: No such file or directory (os error 2)
OpenCL\Exception: open() failed [INVALID_VALUE]: other lib: not a regular file
ValueError: OpenCL\Context::buildFile(): Argument #1 ($path) must not be empty
ValueError: OpenCL\Context::buildFile(): Argument #1 ($path) must not contain any null bytes
ValueError: OpenCL\Context::buildFile(): Argument #1 ($path) must not contain any null bytes, but %s/wide.cl does; if it is UTF-16, save it as UTF-8
