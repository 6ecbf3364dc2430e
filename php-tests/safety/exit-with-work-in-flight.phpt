--TEST--
A script may end with kernels running, memory mapped and commands held back
--FILE--
<?php
require __DIR__ . '/safety.inc';
foreach (['' => 0, 'exit(3);' => 3, 'throw new Exception();' => 255] as $ending => $expected) {
    [$status] = run_script('[$context, $queue] = setup();
        $buffer = cl_create_buffer($context, 0, 3 << 20);
        $mapping = cl_enqueue_map_buffer($queue, cl_create_buffer($context, 0, 64));
        keep_busy($context, $queue);
        cl_enqueue_read_buffer($queue, $buffer, blocking: false);
        cl_flush($queue);
        cl_enqueue_write_buffer($queue, $buffer, str_repeat("x", 99), 0, false, [$gate = cl_create_user_event($context)]);
        ' . $ending);
    check($ending ?: 'the last line', $status, $expected);
}
?>
--EXPECT--
the last line: ok
exit(3);: ok
throw new Exception();: ok
