--TEST--
A kernel argument of the wrong kind never reaches the driver
--SKIPIF--
<?php
require __DIR__ . '/safety.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$kernel = build_kernel($context, 'typedef float real; typedef sampler_t picker; struct big { int a[64]; };
    kernel void k(global int *p, sampler_t s, read_only image2d_t i, struct big b, real r, picker q, long n) {}', 'k');
$buffer = cl_create_buffer($context, 0, 64);
$line = byte_image($context, CL_MEM_OBJECT_IMAGE1D, ['image_width' => 4]);
$set = fn (...$arguments) => fn () => cl_set_kernel_arg($kernel, ...$arguments);
outcome('number for a buffer', $set(0, 0x1234), 'global int *p');
outcome('number for a buffer, with a type', $set(0, 0x1234, CL_C_TYPE_LONG), 'global int *p');
outcome('image for a buffer', $set(0, $line), 'image1d_t given');
outcome('number for a sampler', $set(1, 0x1234), 'sampler_t s');
outcome('number for a sampler, with a type', $set(1, 0x1234, CL_C_TYPE_LONG), 'sampler_t s');
outcome('buffer for an image', $set(2, $buffer), 'a buffer given');
outcome('1D image for a 2D one', $set(2, $line), 'image1d_t given');
outcome('null for an image', $set(2, null));
outcome('four bytes for a struct', $set(3, 1, CL_C_TYPE_INT), 'struct big');
outcome('buffer for a number', $set(6, $buffer), 'long n');
outcome('buffer for a number, with a type', $set(6, $buffer, CL_C_TYPE_MEM_PTR), 'long n');
outcome('buffer of another context', $set(0, cl_create_buffer(setup()[0], 0, 64)), 'another context');
outcome('index past the last', $set(7, 1));
// A driver may resolve the alias or not; either way a number is no sampler.
check('number for an alias of a sampler', (function () use ($set) {
    try {
        return $set(5, 0x1234)();
    } catch (TypeError | ValueError) {
        return false;
    }
})(), false);
outcome('alias with its type', $set(4, 1.5, CL_C_TYPE_FLOAT));
outcome('launch with arguments unset', fn () => cl_enqueue_task($queue, $kernel), 'global int *p');
?>
--EXPECT--
number for a buffer: TypeError
number for a buffer, with a type: TypeError
image for a buffer: TypeError
number for a sampler: TypeError
number for a sampler, with a type: ValueError
buffer for an image: TypeError
1D image for a 2D one: TypeError
null for an image: TypeError
four bytes for a struct: ValueError
buffer for a number: TypeError
buffer for a number, with a type: ValueError
buffer of another context: INVALID_CONTEXT
index past the last: ValueError
number for an alias of a sampler: ok
alias with its type: accepted
launch with arguments unset: INVALID_KERNEL_ARGS
