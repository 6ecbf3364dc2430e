--TEST--
Memory is used again, and given up before an allocation fails
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$a = NDArray::ones([100_000])->eval();
($a + 1)->eval();
check("used again", growth("device_bytes", function () use ($a) {
    for ($turn = 0; $turn < 50; $turn++) {
        ($a + $turn)->eval();
    }
}), 0);
// PoCL can be given a small device, and there the sizes in the pool leave no room for a new one.
echo run_php(["-r", "
    \$megabytes = fn (int \$count) => OpenCL\NDArray::full([\$count << 20], 1, OpenCL\DType::UInt8)->eval();
    \$kept = [\$megabytes(250), \$megabytes(250), \$megabytes(250)];
    \$megabytes(200);
    echo \$megabytes(170)[-1]->item();
"], ["POCL_MEMORY_LIMIT" => "1"])[1], "\n";
try {
    NDArray::zeros([2 ** 45])->eval();
} catch (OpenCL\Exception $error) {
    echo cl_error_name($error->getCode()), "\n";
}
check("still usable", ($a + 1)[0]->item(), 2.0);
?>
--EXPECT--
used again: ok
1
INVALID_BUFFER_SIZE
still usable: ok
