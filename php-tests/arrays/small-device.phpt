--TEST--
On a device of 1 GB, the pool gives way, and neither a running total nor a product hoards memory
--SKIPIF--
<?php
if (OpenCL\Device::all() && OpenCL\Device::best()->platformName !== 'Portable Computing Language') {
    exit('skip the device has no setting that limits its memory');
}
?>
--ENV--
POCL_MEMORY_LIMIT=1
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
check("the limit holds", Context::default()->device->info(CL_DEVICE_GLOBAL_MEM_SIZE), 1 << 30);

$square = NDArray::ones([256, 256], DType::Int8)->eval();
check("integer scratch", growth("device_bytes", fn () => $square->matmul($square)->eval()) <= 12 * $square->size, true);

$megabytes = fn (int $count) => NDArray::full([$count << 20], 1, DType::UInt8)->eval();
for ($total = 0, $turn = 0; $turn < 30; $turn++) {
    $total = $total + $megabytes(40);
}
check("a running total", $total[-1]->item(), 30);
unset($total);

$kept = [$megabytes(250), $megabytes(250), $megabytes(250)];
$megabytes(200);
check("a size that the pool leaves no room for", $megabytes(170)[-1]->item(), 1);
?>
--EXPECT--
the limit holds: ok
integer scratch: ok
a running total: ok
a size that the pool leaves no room for: ok
