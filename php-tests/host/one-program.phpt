--TEST--
map() builds one program, whatever stands around it
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=auto
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
$x = NDArray::arange(1000, dtype: DType::Float32);
$total = fn (NDArray $x) => (NDArray::map('x * x + 1', ['x' => $x * 2 + 1]) - 1)->sqrt()->sum()->item();
check('at first', growth('programs_built', fn () => check('its value', $total($x), 1e6)), 1);
check('later', growth('programs_built', fn () => [$total($x), $total($x['1:'])]), 0);
check_failure('a mistake', fn () => NDArray::map('x +* y', ['x' => $x]), 'BuildException');
?>
--EXPECT--
its value: ok
at first: ok
later: ok
a mistake: ok
