--TEST--
A compiler has room to recurse, in a fiber too
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$fiber = new Fiber(function () use ($gpu) {
    check('a deep expression', value_of($gpu->build(STORE_VALUE, defines: ['VALUE' => str_repeat('!', 20_001) . '0'])), 1);
    $program = cl_create_program_with_source($gpu, str_replace('VALUE', '0' . str_repeat(' + 1', 5000), STORE_VALUE));
    cl_compile_program($program);
    $linked = cl_link_program($gpu, [$program]);
    check('a link and its binary', strlen(cl_get_program_info($linked, CL_PROGRAM_BINARIES)[0]) > 0, true);
    $mapped = OpenCL\NDArray::map(str_repeat('!', 4000) . 'x', ['x' => OpenCL\NDArray::from([0, 5])]);
    check('map()', $mapped->toArray(), [0, 1]);
});
$fiber->start();
[$status, $output] = run_php(['-d', 'fiber.stack_size=256K', '-r',
    '(new Fiber(fn () => print OpenCL\NDArray::from([1, 2])->sum()->item()))->start();']);
check('the first use of the driver', [$status, $output], [0, '3']);
?>
--EXPECT--
a deep expression: ok
a link and its binary: ok
map(): ok
the first use of the driver: ok
