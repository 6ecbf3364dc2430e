--TEST--
In a request that never ends, what a job used is freed when the job lets go of it
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';

use OpenCL\{Context, NDArray};

function job(int $n): void
{
    $gpu = Context::default();
    $table = $gpu->remember('table ' . $n % 2, fn () => NDArray::arange(1000)->eval());
    $n % 5 || $gpu->forget('table 0');
    ($table + $n)->sum()->item() === 499_500 + 1000 * $n || exit("job $n is wrong");
    $clear = $gpu->build('kernel void clear(global int *v) { *v = 0; }')->kernel('clear');
    $clear->run([$buffer = $gpu->buffer(1000, 'int')], 1)->wait();
    // What is left running, or held back, or in a context of the job's own.
    cl_enqueue_read_buffer($gpu, $buffer, blocking: false, event: $read);
    cl_set_event_callback($read, CL_COMPLETE, fn () => null);
    $queue = cl_create_command_queue(cl_create_context($gpu->device));
    cl_enqueue_marker($queue, [cl_create_user_event(cl_get_command_queue_info($queue, CL_QUEUE_CONTEXT))]);
}

$state = function (int $first, int $last): array {
    array_map(job(...), range($first, $last));
    Context::default()->finish();
    return [cl_stats()['live_handles'], cl_stats()['device_bytes'], cl_stats()['programs_built'], memory_get_usage() >> 14];
};
$early = $state(1, 20);
check('after 500 jobs', $state(21, 500), $early);

$gpu = Context::default();
$before = cl_stats()['device_bytes'];
$count = intdiv($gpu->device->info(CL_DEVICE_GLOBAL_MEM_SIZE), 16 * 4) + 1000;
$large = NDArray::arange($count)->astype(OpenCL\DType::Float32)->eval();
$large->max()->item();
unset($large);
check('after a large job', cl_stats()['device_bytes'] <= $before + 100_000, true);
?>
--EXPECT--
after 500 jobs: ok
after a large job: ok
