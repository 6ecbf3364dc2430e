--TEST--
Float64 works, or the error names what the device lacks
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
try {
    $tenth = NDArray::from([0.1], DType::Float64);
    $worked = [($tenth + [0.2])->toArray(), $tenth->lt(0)->where($tenth, [0.3])->toArray()] === [[0.1 + 0.2], [0.3]];
    check("as the device allows", [$worked, has_float64()], [true, true]);
} catch (OpenCL\Exception $error) {
    check("as the device allows", [str_contains($error->getMessage(), "cl_khr_fp64"), has_float64()], [true, false]);
}
?>
--EXPECT--
as the device allows: ok
