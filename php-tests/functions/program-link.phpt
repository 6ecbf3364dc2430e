--TEST--
Programs are compiled with headers, and linked directly or through a library
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_LINKER_AVAILABLE, 'linker');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$from = fn ($source) => cl_create_program_with_source($context, $source);
$typeOf = fn ($program) => cl_get_program_build_info($program, name: CL_PROGRAM_BINARY_TYPE);
$headers = ['scale.h' => $from('int scale(int value);'), 'factor.h' => $from('#define FACTOR 3')];

$main = $from("#include \"scale.h\"
    kernel void add(global int *values, int amount) { values[get_global_id(0)] += scale(amount); }");
$helper = $from("#include \"factor.h\"\nint scale(int value) { return FACTOR * value + EXTRA; }");
check('compile', cl_compile_program($main, headers: $headers), true);
cl_compile_program($helper, null, '-D EXTRA=100', $headers);
check('object', $typeOf($main), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);

$linked = cl_link_program($context, [$main, $helper]);
check('executable', $typeOf($linked), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
check('run', run_add($queue, cl_create_kernel($linked, 'add')), [131, 132]);

$library = cl_link_program($context, [$helper], options: '-create-library');
check('library', $typeOf($library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
$linked = cl_link_program($context, [$main, $library]);
check('run with it', run_add($queue, cl_create_kernel($linked, 'add')), [131, 132]);
check_failure('no such header', fn () => cl_compile_program($from('#include "absent.h"')), 'absent.h');
?>
--EXPECT--
compile: ok
object: ok
executable: ok
run: ok
library: ok
run with it: ok
no such header: ok
