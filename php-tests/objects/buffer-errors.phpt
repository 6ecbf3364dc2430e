--TEST--
A Buffer names what is wrong with its data
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$buffer = $gpu->buffer(4, 'int');
show_failure(fn () => $gpu->buffer(-1));
show_failure(fn () => $gpu->buffer(new stdClass()));
show_failure(fn () => $gpu->buffer('abcde'));
show_failure(fn () => $gpu->buffer([1, [2]]));
show_failure(fn () => $gpu->buffer([1, 256], 'uchar'));
show_failure(fn () => $gpu->buffer([[1, 2], [3]], 'int2'));
show_failure(fn () => $gpu->buffer(1, 'real'));
show_failure(fn () => $buffer->write([1, 2], 3));
show_failure(fn () => $buffer->write([1], PHP_INT_MAX));
show_failure(fn () => $buffer->write([1], -1));
show_failure(fn () => $buffer->write('abc'));
show_failure(fn () => $buffer->fill([1]));
show_failure(fn () => $buffer->fill(1 << 40));
try {
    $gpu->buffer(PHP_INT_MAX, 'long16');
} catch (OpenCL\Exception $error) {
    check('too large for any device', $error->getCode(), CL_INVALID_BUFFER_SIZE);
}
?>
--EXPECT--
ValueError: OpenCL\Context::buffer(): Argument #1 ($data) must be greater than or equal to 0, -1 given
TypeError: OpenCL\Context::buffer(): Argument #1 ($data) must be of type array|string|int, stdClass given
ValueError: OpenCL\Context::buffer(): Argument #1 ($data) must be a multiple of 4 bytes long for float, 5 given
TypeError: OpenCL\Context::buffer(): Argument #1 ($data) [1] must be of type int|float, array given
ValueError: OpenCL\Context::buffer(): Argument #1 ($data) [1] must be a whole number between 0 and 255 for uchar, 256 given
ValueError: OpenCL\Context::buffer(): Argument #1 ($data) [1] must have 2 elements for int2, 1 given
ValueError: OpenCL\Context::buffer(): Argument #2 ($type) must name an OpenCL C scalar or vector type, such as "float" or "uint4", "real" given
ValueError: OpenCL\Buffer::write(): Argument #1 ($data) must fit the buffer's 4 elements from offset 3, 2 given
ValueError: OpenCL\Buffer::write(): Argument #1 ($data) must fit the buffer's 4 elements from offset 9223372036854775807, 1 given
ValueError: OpenCL\Buffer::write(): Argument #2 ($offset) must be greater than or equal to 0, -1 given
ValueError: OpenCL\Buffer::write(): Argument #1 ($data) must be a multiple of 4 bytes long for int, 3 given
TypeError: OpenCL\Buffer::fill(): Argument #1 ($value) must be of type int|float, array given
ValueError: OpenCL\Buffer::fill(): Argument #1 ($value) must be a whole number between -2147483648 and 2147483647 for int, 1099511627776 given
too large for any device: ok
