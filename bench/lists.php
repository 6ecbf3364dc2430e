<?php

// A PHP list to the device and back, beside FFI with pack() and unpack().

declare(strict_types=1);

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/lib/ffi.php';

const COUNT = 10_000_000;

$gpu = OpenCL\Context::default();
$queue = $gpu->queue();
for ($values = [], $i = 0; $i < COUNT; $i++) {
    $values[] = $i * 0.5;
}
$resource = cl_create_buffer($gpu, CL_MEM_READ_WRITE, 4 * COUNT);
$object = $gpu->buffer(COUNT);
$ffi = new Bench\FfiBuffer($gpu->device->name, 4 * COUNT);

// The reads below check what these wrote.
$in = medians([
    'functions' => fn () => timed(
        fn () => cl_enqueue_write_buffer($queue, $resource, cl_pack(CL_C_TYPE_FLOAT, $values)),
    ),
    'objects' => fn () => timed(fn () => $object->write($values)),
    'FFI' => fn () => timed(fn () => $ffi->write($values)),
], repeats: 7);

$isRight = fn (array $list): bool => array_values($list) === $values;
$out = medians([
    'functions' => fn () => timed(
        fn () => cl_unpack(CL_C_TYPE_FLOAT, cl_enqueue_read_buffer($queue, $resource)),
        $isRight,
    ),
    'objects' => fn () => timed($object->toArray(...), $isRight),
    'FFI' => fn () => timed($ffi->read(...), $isRight),
], repeats: 5);

row_speedup('10^7 floats, list to device, `cl_pack()`', $in['functions'], 'FFI with `pack()`', $in['FFI']);
row_speedup('10^7 floats, list to device, `Buffer::write()`', $in['objects'], 'FFI with `pack()`', $in['FFI']);
row_speedup('10^7 floats, device to list, `cl_unpack()`', $out['functions'], 'FFI with `unpack()`', $out['FFI']);
row_speedup('10^7 floats, device to list, `Buffer::toArray()`', $out['objects'], 'FFI with `unpack()`', $out['FFI']);
