--TEST--
Variables at program scope start afresh in each request
--SKIPIF--
<?php
require __DIR__ . '/../common.inc';
$features = OpenCL\Device::all() ? cl_get_device_info(test_device(), CL_DEVICE_OPENCL_C_FEATURES) ?? [] : null;
if ($features !== null && !in_array('__opencl_c_program_scope_global_variables', array_column($features, 'name'))) {
    exit('skip the device has no variables at program scope');
}
?>
--FILE--
<?php
require __DIR__ . '/worker.inc';
$server = new Worker\BuiltInServer(['count' => <<<'PHP'
    $gpu = OpenCL\Context::default();
    $source = 'global int counter = 0; kernel void count(global int *out) { *out = ++counter; }';
    $gpu->build($source, ['-cl-std=CL3.0'])->kernel('count')->run([$out = $gpu->buffer(1, 'int')], 1);
    echo $out->toArray()[0];
    PHP]);
echo $server->get('count'), "\n", $server->get('count'), "\n";
?>
--EXPECT--
1
1
