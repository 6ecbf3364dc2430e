--TEST--
The next request has the built program, and nothing else of the last
--FILE--
<?php
require __DIR__ . '/worker.inc';
$start = '$gpu = OpenCL\Context::default();
    $kernel = $gpu->build("kernel void store(int n, global int *out) { *out = n; }")->kernel("store");';
$server = new Worker\BuiltInServer([
    'first' => $start . '
        $secrets = array_map(fn ($size) => $gpu->buffer(str_repeat("s", $size), "uchar"), [64, 4096, 1 << 20]);
        $image = $gpu->image(str_repeat("s", 4096), 32, 32);
        $kernel->run([7, $gpu->buffer(1, "int")], 1)->wait();
        cl_enqueue_barrier($gpu, [$gate = cl_create_user_event($gpu)], $event);
        cl_set_event_callback($event, CL_COMPLETE, fn () => print("a stale callback"));
        cl_set_user_event_status($gate, -1);
        cl_enqueue_barrier($gpu, [$never = cl_create_user_event($gpu)]);
        @cl_create_buffer($gpu, CL_MEM_READ_WRITE, 0);
        ini_set("opencl.device", "abacus");',
    'next' => 'echo "last error: ", cl_last_error(), "\n";' . $start . '
        $gpu->finish();
        echo "built: ", cl_stats()["programs_built"], ", device bytes: ", cl_stats()["device_bytes"], "\n";
        $fresh = array_map(fn ($size) => $gpu->buffer($size, "uchar")->toBytes(), [64, 4096, 1 << 20]);
        echo "old bytes: ", strlen(trim(implode($fresh) . $gpu->image(null, 32, 32)->toBytes(), "\0")), "\n";
        @cl_enqueue_nd_range_kernel($gpu, $kernel, 1);
        echo "a launch with the old arguments: ", cl_error_name(cl_last_error()), "\n";',
]);
$server->get('first');
echo $server->get('next');
?>
--EXPECT--
last error: 0
built: 1, device bytes: 0
old bytes: 0
a launch with the old arguments: INVALID_KERNEL_ARGS
