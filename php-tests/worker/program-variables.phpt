--TEST--
Variables at program scope start afresh in each request
--SKIPIF--
<?php
require __DIR__ . '/../common.inc';
// PoCL 3.1 builds them without offering them.
$source = 'global int counter = 0; kernel void count() { counter++; }';
if (OpenCL\Device::all() && str_contains(failure_of(fn () => OpenCL\Context::default()->build($source, ['-cl-std=CL2.0'])), 'Exception')) {
    exit('skip the device has no variables at program scope');
}
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/worker.inc';
$server = new Worker\BuiltInServer(['count' => <<<'PHP'
    $gpu = OpenCL\Context::default();
    $source = 'global int counter = 0; kernel void count(global int *out) { *out = ++counter; }';
    cl_build_program($program = cl_create_program_with_source($gpu, $source), options: '-cl-std=CL2.0');
    foreach ([$gpu->build($source, ['-cl-std=CL2.0'])->kernel('count'), cl_create_kernel($program, 'count')] as $kernel) {
        cl_set_kernel_arg($kernel, 0, $out = $gpu->buffer(1, 'int'));
        cl_enqueue_nd_range_kernel($gpu, $kernel, 1);
        echo $out->toArray()[0], ' ';
    }
    $before = cl_stats()['programs_built'];
    $gpu->build('constant int table[] = {1}; kernel void plain(global int *out) { *out = table[0]; }', ['-cl-std=CL2.0']);
    echo 'and built ', cl_stats()['programs_built'] - $before;
    PHP]);
echo $server->get('count'), "\n", $server->get('count'), "\n";

// One within a kernel either works or is refused.
$gpu = OpenCL\Context::default();
$out = $gpu->buffer([6], 'int');
$source = 'kernel void count(global int *out) { static int counter = 5; *out = ++counter; }';
$failure = failure_of(fn () => $gpu->build($source, ['-cl-std=CL2.0'])->kernel('count')->run([$out], global: 1));
echo $out->toArray()[0], str_contains($failure, 'Exception') && !str_contains($failure, 'static variables') ? $failure : '';
?>
--EXPECTF--
1 1 and built 1
1 1 and built %d
6
