--TEST--
The callback of a build, a compile or a link gets the program and the user data
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context] = setup();
$note = function ($program, $label) use (&$last) {
    $last = [$program, $label, cl_get_program_build_info($program, name: CL_PROGRAM_BUILD_STATUS)];
};
cl_build_program($program = cl_create_program_with_source($context, ADD_SOURCE), null, null, $note, 'build');
check('build', $last, [$program, 'build', CL_BUILD_SUCCESS]);
@cl_build_program($program = cl_create_program_with_source($context, 'nonsense'), callback: $note);
check('failed build', [$last, cl_last_error()], [[$program, null, CL_BUILD_ERROR], CL_BUILD_PROGRAM_FAILURE]);
cl_compile_program($program = cl_create_program_with_source($context, ADD_SOURCE), callback: $note, user_data: 1);
check('compile', $last, [$program, 1, CL_BUILD_SUCCESS]);
$linked = cl_link_program($context, [$program], callback: $note, user_data: 2);
check('link', $last, [$linked, 2, CL_BUILD_SUCCESS]);
?>
--EXPECT--
build: ok
failed build: ok
compile: ok
link: ok
