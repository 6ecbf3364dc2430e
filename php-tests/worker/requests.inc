<?php

// The page of the worker tests and the soak. It stands alone, since a server runs a copy.
// ?n=N answers with the worker's state and a sum. &die=HOW then ends the request with commands in flight.

const SOURCE = '
    kernel void add(int n, global int *v) { v[get_global_id(0)] += n + (int) get_global_id(0); }
    kernel void churn(int turns, global uint *v) {
        uint x = v[get_global_id(0)];
        for (int i = 0; i < turns; i++) x = x * x + 12345;
        v[get_global_id(0)] = x;
    }';
const ITEMS = 1024;

/**
 * Leaves one of everything pending: launches, transfers that use the request's own strings, a mapping, a held command
 * and callbacks, at both levels of the API and on two contexts.
 *
 * @return list<mixed> the handles, so that they live until the request dies
 */
function start_commands(OpenCL\Context $gpu, OpenCL\Kernel $churn): array
{
    $buffer = $gpu->buffer(array_fill(0, ITEMS, 0xdead), 'uint');
    $mapping = cl_enqueue_map_buffer($gpu, $gpu->buffer(ITEMS), CL_MAP_WRITE);
    $queue = cl_create_command_queue($context = cl_create_context($gpu->device));
    $other = cl_create_buffer($context, CL_MEM_READ_WRITE, 1 << 20);
    cl_enqueue_write_buffer($queue, $other, str_repeat('w', 1 << 20), blocking: false);
    cl_enqueue_read_buffer($queue, $other, blocking: false, event: $otherRead);

    $event = $churn->run([2000, $buffer], ITEMS);
    cl_enqueue_write_buffer($gpu, $buffer, str_repeat('w', 4 * ITEMS), blocking: false);
    cl_enqueue_read_buffer($gpu, $buffer, blocking: false, event: $read);
    $never = cl_create_user_event($gpu);
    cl_enqueue_nd_range_kernel($gpu, $churn, ITEMS, wait_for: [$never], event: $held);
    cl_set_event_callback($held, CL_COMPLETE, fn () => print('a stale event callback'));
    cl_set_mem_object_destructor_callback($buffer, fn () => print(count($buffer) . ' a stale destructor callback'));
    cl_set_context_destructor_callback($gpu, fn () => print('a stale context callback'));
    return [$mapping, $queue, $otherRead, $event, $read, $never];
}

function run_out_of_time(OpenCL\Context $gpu, OpenCL\Kernel $churn): never
{
    set_time_limit(1);
    for ($buffer = $gpu->buffer(ITEMS, 'uint');;) {
        $event = $churn->run([2000, $buffer], ITEMS);
        $churn->run([2000, $buffer], ITEMS);
        $event->wait();
        // Only processor time counts, and waiting for a GPU may take none.
        md5(str_repeat('busy', 100_000));
    }
}

function run_out_of_memory(OpenCL\Context $gpu): never
{
    ini_set('memory_limit', '8M');
    $queue = cl_create_command_queue($gpu);
    for ($buffer = $gpu->buffer(16_000), $kept = [];;) {
        cl_enqueue_read_buffer($queue, $buffer, blocking: false, event: $kept[]);
    }
}

function die_in_callback(OpenCL\Context $gpu): void
{
    cl_enqueue_marker($queue = cl_create_command_queue($gpu), event: $event);
    cl_set_event_callback($event, CL_COMPLETE, fn () => eval('function strlen() {}'));
    cl_finish($queue);
}

ini_set('display_errors', '1');
ini_set('html_errors', '0');
ini_set('log_errors', '0');
$gpu = OpenCL\Context::default();
$program = $gpu->build(SOURCE);
$state = cl_stats();
preg_match('/VmRSS:\s*(\d+)/', file_get_contents('/proc/self/status'), $resident);

// The sum shows too that a new buffer holds nothing of an earlier request's.
$program->kernel('add')->run([(int) $_GET['n'], $values = $gpu->buffer(ITEMS, 'int')], ITEMS);
$sum = array_sum($values->toArray());
echo json_encode($state + ['pid' => getmypid(), 'kilobytes' => (int) $resident[1], 'sum' => $sum]), "\n";

if (isset($_GET['die'])) {
    // PHP throws buffered output away when memory runs out.
    ob_get_level() && ob_end_flush();
    $churn = $program->kernel('churn');
    $pending = $_GET['die'] === 'time' ? run_out_of_time($gpu, $churn) : start_commands($gpu, $churn);
    match ($_GET['die']) {
        'exit' => exit('Exiting'),
        'exception' => throw new LogicException('thrown'),
        'fatal' => eval('function strlen() {}'),
        'callback' => die_in_callback($gpu),
        'memory' => run_out_of_memory($gpu),
    };
}
