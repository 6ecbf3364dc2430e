--TEST--
A wait for a remote device whose server dies throws, and so does every later call
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('PoCL'); ?>
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';

$loader = scratch_folder() . '/loader.so';
$compile = ['cc', '-shared', '-fPIC', '-o', $loader, __DIR__ . '/lost-server.c', '-Wl,--no-as-needed', '-l:libOpenCL.so.1'];
proc_close(proc_open($compile, [], $pipes));
foreach (['$buffer->toArray()', '$gpu->finish()', 'cl_wait_for_events([$event])'] as $wait) {
    echo implode(' ', run_php(['-r', '
        $gpu = OpenCL\Context::default();
        $buffer = $gpu->buffer([1, 2, 3], "int");
        echo json_encode($buffer->toArray());
        $other = cl_create_command_queue(cl_create_context(cl_get_device_ids()[0]));
        cl_enqueue_marker($other, event: $event);
        putenv("SERVER_LOST=1");
        set_error_handler(fn ($level, $message) => throw new ErrorException($message));
        foreach ([fn () => ' . $wait . ', fn () => $gpu->buffer(8)] as $work) {
            try {
                $work();
            } catch (Exception $error) {
                echo str_contains($error->getMessage(), "[DEVICE_NOT_AVAILABLE]") ? " lost" : $error->getMessage();
            }
        }'], ['OPENCL_DYLIB_PATH' => $loader, 'OCL_ICD_VENDORS' => 'pocl.icd'])), "\n";
}
?>
--EXPECT--
0 [1,2,3] lost lost
0 [1,2,3] lost lost
0 [1,2,3] lost lost
