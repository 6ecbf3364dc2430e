--TEST--
An include path or a macro may hold spaces
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$source = "#include \"answer.h\"\nkernel void k(global int *p) { p[0] = (T) ANSWER; }";
foreach ([' two words' => 41, " it's" => 42] as $name => $answer) {
    $folder = temporary_folder($name, ['answer.h' => "#define ANSWER $answer\n"]);
    $kernel = build_kernel($context, $source, 'k', "-I \"$folder\" -D 'T=unsigned int'");
    cl_set_kernel_arg($kernel, 0, $out = cl_create_buffer($context, 0, 4));
    cl_enqueue_task($queue, $kernel);
    check(trim($name), read_ints($queue, $out), [$answer]);
}
?>
--EXPECT--
two words: ok
it's: ok
