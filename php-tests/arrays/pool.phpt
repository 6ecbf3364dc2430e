--TEST--
Memory is used again, and a refused allocation leaves arrays usable
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$a = NDArray::ones([100_000], device_float())->eval();
($a + 1)->eval();
check("used again", growth("device_bytes", function () use ($a) {
    for ($turn = 0; $turn < 50; $turn++) {
        ($a + $turn)->eval();
    }
}), 0);
try {
    NDArray::zeros([2 ** 45], device_float())->eval();
} catch (OpenCL\Exception $error) {
    echo cl_error_name($error->getCode()), "\n";
}
check("still usable", ($a + 1)[0]->item(), 2.0);
?>
--EXPECT--
used again: ok
INVALID_BUFFER_SIZE
still usable: ok
