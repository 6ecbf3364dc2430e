--TEST--
A kernel runs in five lines
--FILE--
<?php
$gpu = OpenCL\Context::default();
$saxpy = $gpu->build('kernel void saxpy(float a, global const float *x, global float *y)
    { size_t i = get_global_id(0); y[i] += a * x[i]; }')->kernel('saxpy');
$y = $gpu->buffer([10, 20, 30]);
$saxpy->run(['a' => 2, 'x' => $gpu->buffer([1, 2, 3]), 'y' => $y], global: 3);
echo json_encode($y->toArray(), JSON_PRESERVE_ZERO_FRACTION);
?>
--EXPECT--
[12.0,24.0,36.0]
