--TEST--
A build sees the change to an included file, whatever the driver has cached
--FILE--
<?php
require __DIR__ . '/functions.inc';
[$context, $queue] = setup();
$header = tempnam(sys_get_temp_dir(), 'opencl-test-');
foreach ([['include', 100], ['include', 200], ['import', 300], ['import', 400]] as [$directive, $extra]) {
    file_put_contents($header, "#define EXTRA $extra");
    $program = cl_create_program_with_source($context, "#$directive \"$header\"
        kernel void add(global int *values, int amount) { values[get_global_id(0)] += amount + EXTRA; }");
    cl_build_program($program);
    check("with $extra", run_add($queue, cl_create_kernel($program, 'add')), [$extra + 11, $extra + 12]);
}
unlink($header);
?>
--EXPECT--
with 100: ok
with 200: ok
with 300: ok
with 400: ok
