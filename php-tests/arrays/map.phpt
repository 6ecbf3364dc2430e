--TEST--
map() fuses an OpenCL C expression, which stays an expression
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
[$x, $i] = [NDArray::from([3.0, -4.0], DType::Float32), NDArray::from([[1], [2]], DType::Int16)];
$mapped = NDArray::map("x > 0 ? pown(x, i) : -WIDTH", ["x" => $x + 1, "i" => $i, "WIDTH" => 7]) + 1;
check("one kernel", growth("kernels_launched", fn () => $mapped->eval()), 1);
check("values", $mapped->toArray(), [[5.0, -6.0], [17.0, -6.0]]);
check("a bool", NDArray::map("i & 2", ["i" => $i], DType::Bool)->sum()->item(), 1);
show_failure(fn () => NDArray::map("x); } void f() { (0", ["x" => $x]));
show_failure(fn () => NDArray::map("x) + (x", ["x" => $x]));
show_failure(fn () => NDArray::map("x", ["x y" => $x]));
show_failure(fn () => NDArray::map("x", [$x]));
show_failure(fn () => NDArray::map("x", ["x" => 1]));
try {
    NDArray::map("x + missing", ["x" => $x]);
} catch (OpenCL\BuildException $error) {
    check("the compiler speaks at once", str_contains($error->log, "missing"), true);
}
?>
--EXPECT--
one kernel: ok
values: ok
a bool: ok
ValueError: OpenCL\NDArray::map(): Argument #1 ($expression) must be one expression, with no statement, comment, string, index or directive, "x); } void f() { (0" given
ValueError: OpenCL\NDArray::map(): Argument #1 ($expression) must balance its parentheses, at most 64 deep, "x) + (x" given
ValueError: OpenCL\NDArray::map(): Argument #2 ($operands) key must be a C identifier of at most 255 bytes, "x y" given
ValueError: OpenCL\NDArray::map(): Argument #2 ($operands) [0] must have its name in the expression for its key
ValueError: OpenCL\NDArray::map(): Argument #2 ($operands) must hold at least one NDArray, and at most 16 values
the compiler speaks at once: ok
