--TEST--
A million pending steps run in flat memory, and compile a handful of programs
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
[$x, $y] = [NDArray::from([0.0, 8.0]), NDArray::from([1.0, 3.0])];
for ($turn = 0; $turn < 1_000_000; $turn++) {
    $x = $x * 0.5 + $y;
    if ($turn === 200_000) {
        [$resident, $device] = [resident_kilobytes(), cl_stats()["device_bytes"]];
    }
}
check("value", $x->toArray(), [2.0, 6.0]);
check("programs", cl_stats()["programs_built"] <= 5, true);
check("device memory", cl_stats()["device_bytes"] - $device <= 2048, true);
check("resident memory", resident_kilobytes() - $resident < 8192, true);
for ($x = $y / 3, $turn = 0; $turn < 200; $turn++) {
    $x = $x * $x;
}
check("an operand used twice", $x->toArray(), [0.0, 1.0]);
?>
--EXPECT--
value: ok
programs: ok
device memory: ok
resident memory: ok
an operand used twice: ok
