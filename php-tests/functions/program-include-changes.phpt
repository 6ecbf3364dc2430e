--TEST--
A build sees the change to an included file, whatever the driver has cached
--FILE--
<?php
require __DIR__ . '/functions.inc';
[$context, $queue] = setup();
$header = tempnam(sys_get_temp_dir(), 'opencl-test-');
foreach ([100, 200] as $extra) {
    file_put_contents($header, "#define EXTRA $extra");
    $program = cl_create_program_with_source($context, "#include \"$header\"
        kernel void add(global int *values, int amount) { values[get_global_id(0)] += amount + EXTRA; }");
    cl_build_program($program);
    check("with $extra", run_add($queue, cl_create_kernel($program, 'add')), [$extra + 11, $extra + 12]);
}
unlink($header);
?>
--EXPECT--
with 100: ok
with 200: ok
