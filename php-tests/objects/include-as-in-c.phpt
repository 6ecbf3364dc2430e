--TEST--
Includes give the compiler's own result
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$files = [
    'once.h' => "#pragma once\nconstant int once = 5;",
    'maybe-once.h' => "#if defined(ONCE)\n#pragma once\n#endif\n+ 1",
    'guarded.h' => "#ifndef GUARD\n#define GUARD\n+ 1\n#endif",
    'part/named.h' => "#include \"../once.h\"\n#include SIBLING",
    'part/sibling.h' => '#define VALUE (once + 2)',
    'count.h' => "#if __COUNTER__ < 39\n+ 1\n#include \"count.h\"\n#endif",
    'forced.h' => '#define VALUE once',
];
$sum = fn (string $terms) => "kernel void store(global int *out) { *out = 0\n$terms\n; }";
$sources = [
    'itself' => [32, "#ifndef N\n#define N 2\n#include \"itself.cl\"\n#undef N\n#define N 30\n#include \"itself.cl\"\n"
        . "#define VALUE (f2() + f30())\n" . STORE_VALUE . "\n#else\n#define J(a, b) a##b\n#define F(n) J(f, n)\n"
        . "int F(N)(void) { return N; }\n#endif"],
    'itself-once' => [1, "#pragma once\n#include \"itself-once.cl\"\n#define VALUE 1\n" . STORE_VALUE],
    'conditional-once' => [3, $sum("#include \"maybe-once.h\"\n#include \"maybe-once.h\"\n#define ONCE\n"
        . "#include \"maybe-once.h\"\n#include \"maybe-once.h\"")],
    'skipped' => [1, $sum(str_repeat("#if 0\n#include \"guarded.h\"\n#endif\n", 40) . '#include "guarded.h"')],
    'unguarded-again' => [30, $sum(str_repeat("#include \"guarded.h\"\n#undef GUARD\n", 30))],
    'imported' => [1, $sum("#import \"maybe-once.h\"\n#import \"maybe-once.h\"")],
    'deep' => [39, $sum('#include "count.h"')],
    'host-only' => [5, "#ifndef __OPENCL_VERSION__\n#include <stdio.h>\n#endif\n#include \"once.h\"\n" . $sum('+ once')],
];
$computed = [
    'computed' => [7, "#include \"once.h\"\n#define SIBLING \"sibling.h\"\n#define S(x) #x\n#include S(part/named.h)\n" . STORE_VALUE],
    'asking' => [1, $sum("#if __has_include(\"once.h\") && !__has_include(\"absent.h\")\n+ 1\n#endif")],
];
foreach ($sources + $computed as $name => [, $source]) {
    $files["$name.cl"] = $source;
}
$folder = folder_with(array_combine(array_map(fn ($name) => "my kernels/$name", array_keys($files)), $files)) . '/my kernels';
$wrong = fn (array $sources) => array_keys(array_filter(
    $sources,
    fn ($case, $name) => value_of($gpu->buildFile("$folder/$name.cl")) !== $case[0],
    ARRAY_FILTER_USE_BOTH,
));
$forced = fn () => value_of($gpu->build(STORE_VALUE, ['-include', "$folder/once.h", '-include', 'forced.h', '-I', $folder]));
check('plain', $wrong($sources), []);
check('all of those are kept', builds_during(fn () => $wrong($sources)), 0);
check('computed', $wrong($computed), []);
check('-include', $forced(), 5);
chdir($folder);
check('from the working directory', value_of($gpu->build("#include \"once.h\"\n" . $sum('+ once'))), 5);
check('computed, from a string', value_of($gpu->build("#include H\n" . $sum('+ once'), defines: ['H' => '"once.h"'])), 5);
file_put_contents('endless.cl', '#include "endless.cl"');
check('without end', str_contains(failed_log(fn () => $gpu->buildFile('endless.cl')), 'nested too deeply'), true);

ini_set('open_basedir', $folder);
$gpu = new OpenCL\Context();
$store = fn (OpenCL\Program $program) => [$program->kernel('store')->run([$out = $gpu->buffer(1, 'int')], 1), $out->toArray()[0]][1];
check('under open_basedir', array_map(fn ($name) => $store($gpu->buildFile("$name.cl")), ['itself', 'skipped']), [32, 1]);
check('-include there', str_contains(failed_log(fn () => $gpu->build('', ['-include', __FILE__])), 'open_basedir'), true);
check_failure('another option that reads', fn () => $gpu->build('', ['-imacros', __FILE__]), 'open_basedir, "-imacros" given');
?>
--EXPECT--
plain: ok
all of those are kept: ok
computed: ok
-include: ok
from the working directory: ok
computed, from a string: ok
without end: ok
under open_basedir: ok
-include there: ok
another option that reads: ok
