--TEST--
A program of no text answers every query
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context] = setup();
$program = cl_create_program_with_source($context, '');
@cl_build_program($program);
$binaries = cl_get_program_info($program, CL_PROGRAM_BINARIES);
check('sizes', cl_get_program_info($program, CL_PROGRAM_BINARY_SIZES), array_map('strlen', $binaries));
check('source', cl_get_program_info($program)['source'], '');
?>
--EXPECT--
sizes: ok
source: ok
