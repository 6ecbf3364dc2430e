--TEST--
Dangling options, open quotes and NUL bytes never reach a compiler
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context] = setup();
$source = 'kernel void k(void) {}';
$program = cl_create_program_with_source($context, $source);
$compiled = cl_create_program_with_source($context, $source);
cl_compile_program($compiled);
$cases = [
    '-I' => '-w -I', '-D' => '-D ', 'open quote' => '-D A="1', 'NUL' => "-D A\0", 'no macro name' => '-D =1',
    '-U' => '-U', '-include' => '-include', '-x' => '-x', 'many options' => str_repeat('-w ', 5000),
];
foreach ($cases as $label => $options) {
    ob_start();
    outcome($label, fn () => cl_build_program($program, null, $options));
    outcome($label, fn () => cl_compile_program($program, null, $options));
    outcome($label, fn () => cl_link_program($context, [$compiled], null, $options));
    echo implode("\n", array_unique(explode("\n", ob_get_clean())));
}
outcome('-I in a list', fn () => OpenCL\Context::default()->build($source, ['-I']));
outcome('NUL in the source', fn () => cl_create_program_with_source($context, "$source\0 broken"));
outcome('NUL in a part', fn () => cl_create_program_with_source($context, [$source, "\0 broken"]));
outcome('NUL for build()', fn () => OpenCL\Context::default()->build("$source\0 broken"));
$header = cl_create_program_with_source($context, '// nothing');
outcome('header outside its folder', fn () => cl_compile_program($program, headers: ['../x.h' => $header]));
$odd = ['stray.cl', '-', '-cl-' . str_repeat('x', 5000), '-U A B'];
check('words that no driver takes', array_filter($odd, fn ($options) => @cl_build_program($program, null, $options)), []);
check('still builds', cl_build_program($program), true);
?>
--EXPECT--
-I: ValueError
-D: ValueError
open quote: ValueError
NUL: ValueError
no macro name: ValueError
-U: ValueError
-include: ValueError
-x: ValueError
many options: ValueError
-I in a list: ValueError
NUL in the source: ValueError
NUL in a part: ValueError
NUL for build(): ValueError
header outside its folder: ValueError
words that no driver takes: ok
still builds: ok
