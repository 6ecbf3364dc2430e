--TEST--
A callback may exit or die, and one that is still waiting at the exit is dropped
--FILE--
<?php
require __DIR__ . '/safety.inc';
$endings = [
    'exit' => 'exit(3)',
    'uncaught' => 'throw new Exception()',
    'memory limit' => 'ini_set("memory_limit", "8M") . str_repeat("x", 64 << 20)',
];
foreach ($endings as $label => $ending) {
    [$status, $output] = run_script('[$context, $queue] = setup();
        $buffer = cl_create_buffer($context, 0, 1 << 16);
        cl_set_event_callback($unset = cl_create_user_event($context), CL_COMPLETE, fn () => print("never set"));
        cl_enqueue_marker($queue, null, $event);
        cl_set_event_callback($event, CL_COMPLETE, function () use ($queue, $buffer, $event) {
            cl_enqueue_read_buffer($queue, $buffer, blocking: false);
            ' . $ending . ';
        });
        register_shutdown_function(fn () => print("[" . strlen(cl_enqueue_read_buffer($queue, $buffer)) . "]"));
        cl_finish($queue);
        echo "never reached";');
    echo "$label: status $status, ", str_contains($output, 'never') ? $output : strrchr($output, '['), "\n";
}
?>
--EXPECT--
exit: status 3, [65536]
uncaught: status 255, [65536]
memory limit: status 255, [65536]
