--TEST--
In a request that never ends, the job after a device's fault gets a new context, whichever call met the fault
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';

$loader = scratch_folder() . '/loader.so';
$compile = ['cc', '-shared', '-fPIC', '-o', $loader, __DIR__ . '/lost-context.c', '-Wl,--no-as-needed', '-l:libOpenCL.so.1'];
proc_close(proc_open($compile, [], $pipes));
echo run_php(['-d', 'opencl.array_backend=device', '-r', '
    use OpenCL\{Context, NDArray};
    $table = fn () => Context::default()->remember("table", function () {
        echo "made ";
        return NDArray::from([1, 2, 3]);
    });
    foreach ([fn () => $table()->toArray(), fn () => Context::default()->buffer(8)] as $job) {
        echo json_encode($table()->toArray()), "\n";
        putenv("DEVICE_FAULT=1");
        try {
            $job();
        } catch (OpenCL\Exception $error) {
            echo $error->getCode(), "\n";
        }
        echo ($table() * 2)->sum()->item(), "\n";
    }'], ['OPENCL_DYLIB_PATH' => $loader])[1];
?>
--EXPECT--
made [1,2,3]
-5
made 12
[1,2,3]
-9999
made 12
