--TEST--
100,000 create-and-drop cycles leave no handle, and memory flat
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$program = cl_get_kernel_info(build_kernel($context, ADD_SOURCE, 'add'), CL_KERNEL_PROGRAM);
$cycles = function (int $count) use ($context, $queue, $program): array {
    for ($cycle = 0; $cycle < $count; $cycle++) {
        $buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, 1024);
        cl_create_sampler($context);
        cl_create_user_event($context);
        // Some drivers take long over the rest.
        if ($cycle % 20 === 0) {
            cl_set_kernel_arg(cl_create_kernel($program, 'add'), 0, $buffer);
            cl_create_program_with_source($context, ADD_SOURCE);
            cl_enqueue_read_buffer($queue, $buffer, event: $event);
        }
        if ($cycle % 1000 === 0) {
            cl_enqueue_read_buffer(cl_create_command_queue($context), $buffer, event: $event);
        }
    }
    unset($buffer, $event);
    cl_finish($queue);
    return [cl_stats(), memory_get_usage(), resident_kilobytes()];
};
[$stats, $heap, $resident] = $cycles(5_000);
$growths = [];
for ($round = 0; $round < 7; $round++) {
    $after = $cycles(15_000);
    [$growths[], $resident] = [$after[2] - $resident, $after[2]];
}
check('handles', $after[0], $stats);
check('heap', $after[1] - $heap < 16384, true);
// A driver's heap takes a step of megabytes now and then. The smallest leak in each cycle adds 470 KB to every round.
sort($growths);
check('resident kilobytes', max($growths[3], 300), 300);
?>
--EXPECT--
handles: ok
heap: ok
resident kilobytes: ok
