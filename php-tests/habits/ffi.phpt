--TEST--
FFI's memory is read and written in place, with its type and size checked
--EXTENSIONS--
ffi
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$ffi = FFI::cdef();
$a = NDArray::from([[1.5, 2, 3], [4, 5, 6]]);
$a->transpose()->copyTo($floats = $ffi->new('float[6]'));
check('to', array_map(fn ($i) => $floats[$i], range(0, 5)), [1.5, 4.0, 2.0, 5.0, 3.0, 6.0]);
check('from', NDArray::fromBytes($floats, DType::Float32, [3, 2])->toArray(), $a->transpose()->toArray());
// As Rindow's and TransformersPHP's buffers give it.
$pointer = FFI::addr($floats[2]);
$a[0]->copyTo($pointer);
check('pointer', NDArray::fromBytes($pointer, DType::Float32, [4])->toArray(), [1.5, 2.0, 3.0, 6.0]);
$a->astype(DType::Float16)->copyTo($halves = $ffi->new('uint16_t[2][3]'));
check('halves', $halves[0][1], 0x4000);
$a->astype(DType::Float32)->copyTo($doubles = $ffi->new('double[6]'));
check('to doubles', $doubles[0], 1.5);
FFI::free($freed = $ffi->new('float[6]', false));
foreach (['float[5]', 'int32_t[6]', 'float *'] as $type) {
    show_failure(fn () => $a->copyTo($ffi->new($type)));
}
show_failure(fn () => $a->copyTo($freed));
show_failure(fn () => NDArray::fromBytes($floats, DType::Float32, [7]));
show_failure(fn () => $a->copyTo('text'));
?>
--EXPECTF--
to: ok
from: ok
pointer: ok
halves: ok
to doubles: ok
ValueError: OpenCL\NDArray::copyTo(): Argument #1 ($target) must have 24 bytes, 20 given
ValueError: OpenCL\NDArray::copyTo(): Argument #1 ($target) must hold bytes or %d-bit floats, 32-bit integers given
ValueError: OpenCL\NDArray::copyTo(): Argument #1 ($target) must not be a null pointer, or freed memory
ValueError: OpenCL\NDArray::copyTo(): Argument #1 ($target) must not be a null pointer, or freed memory
ValueError: OpenCL\NDArray::fromBytes(): Argument #1 ($bytes) must have 28 bytes for [7] Float32, 24 given
TypeError: OpenCL\NDArray::copyTo(): Argument #1 ($target) must be of type FFI\CData, string given
