--TEST--
A PHP number becomes the declared type, and must fit it
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$kernel = build_kernel($context, 'kernel void f(global long *whole, global float *real, char c, uchar uc, short s,
    ushort us, int i, unsigned int ui, long l, ulong ul, float a, float b, float3 v, short2 w) {
        whole[0] = c; whole[1] = uc; whole[2] = s; whole[3] = us; whole[4] = i; whole[5] = ui; whole[6] = l;
        whole[7] = ul >> 1; whole[8] = w.y;
        real[0] = a + b; real[1] = a; real[2] = v.z;
    }', 'f');
[$whole, $real] = [cl_create_buffer($context, 0, 72), cl_create_buffer($context, 0, 12)];
$reals = fn () => array_values(unpack('f*', cl_enqueue_read_buffer($queue, $real)));
$limits = [-128, 255, -32768, 65535, -2 ** 31, 2 ** 32 - 1, PHP_INT_MIN];

launch($queue, $kernel, [$whole, $real, ...$limits, -1, 3.14, 2.71, [1, 2, 3.5], [4, -5]]);
check('integers', cl_enqueue_read_buffer($queue, $whole), pack('q*', ...[...$limits, PHP_INT_MAX, -5]));
check('3.14 + 2.71', round($reals()[0], 5), 5.85);
launch($queue, $kernel, [10 => 3]);
check('an int for a float, and a vector', array_slice($reals(), 1), [3.0, 3.5]);

foreach ([[2, 128], [3, -1], [6, 1.5], [10, 1e39], [10, '1'], [12, [1, 2]], [12, 1], [14, 0]] as [$index, $value]) {
    show_failure(fn () => cl_set_kernel_arg($kernel, $index, $value));
}
?>
--EXPECTF--
integers: ok
3.14 + 2.71: ok
an int for a float, and a vector: ok
ValueError: cl_set_kernel_arg(): Argument #3 ($value) for parameter 2 (char c) of f() must be a whole number between -128 and 127 for char, 128 given
ValueError: %s (uchar uc) of f() must be a whole number between 0 and 255 for uchar, -1 given
ValueError: %s (int i) of f() must be a whole number between -2147483648 and 2147483647 for int, 1.5 given
ValueError: %s (float a) of f() must be between %s for float, 1e39 given
TypeError: %s (float a) of f() must be of type int|float, string given
ValueError: %s (float3 v) of f() must have 3 elements for float3, 2 given
TypeError: %s (float3 v) of f() must be of type array for float3, int given
ValueError: cl_set_kernel_arg(): Argument #2 ($index) must be between 0 and 13 for f(), 14 given
