--TEST--
Float64 works on every device, and the host computes it where the device has none
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$gpu = Context::default();
$hasDoubles = $gpu->device->supports('cl_khr_fp64');
$tenth = NDArray::from([0.1], context: $gpu);
$rows = $gpu->profile(fn () => check('a sum', ($tenth + [0.2])->toArray(), [0.1 + 0.2]));
check('its side', array_column($rows, 'backend'), [$hasDoubles ? 'device' : 'host']);
$rows = $gpu->profile(fn () => check('floats after it', ($tenth->astype(DType::Float32)->eval() * 10)->toArray(), [1.0]));
check('are on the device', in_array('device', array_column($rows, 'backend')), true);
$mapped = NDArray::map('x + 1', ['x' => ($tenth * 20)->astype(DType::Float32)]);
check('an expression between doubles', ($mapped + $tenth)->toArray(), [3.1]);
$failure = failure_of(fn () => NDArray::map('x + 1', ['x' => $tenth]));
check('an expression of doubles', str_contains($failure, $hasDoubles ? 'no failure' : 'Float32 values'), true);
?>
--EXPECT--
a sum: ok
its side: ok
floats after it: ok
are on the device: ok
an expression between doubles: ok
an expression of doubles: ok
