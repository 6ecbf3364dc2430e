--TEST--
A failed build returns false and warns with the log and its line, the second time too
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context] = setup();
foreach (['first', 'second'] as $try) {
    $program = cl_create_program_with_source($context, "kernel void f(global int *x)\n{\n    *x = missing_name;\n}");
    $warning = failure_of(function () use ($program, &$built) {
        $built = cl_build_program($program);
    });
    ['build_status' => $status, 'build_log' => $log] = cl_get_program_build_info($program);
    check("$try result", [$built, $status], [false, CL_BUILD_ERROR]);
    check("$try line", preg_match('/:3:\d+.*missing_name/', $log), 1);
    $start = 'Warning: cl_build_program(): clBuildProgram() failed [BUILD_PROGRAM_FAILURE]: ';
    check("$try warning", $warning, $start . trim($log));
}
?>
--EXPECT--
first result: ok
first line: ok
first warning: ok
second result: ok
second line: ok
second warning: ok
