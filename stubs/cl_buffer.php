<?php

/** Buffers. Sizes and offsets are in bytes, and a null size means the rest of the buffer. */

use OpenCL\Buffer;
use OpenCL\Context;
use OpenCL\Event;
use OpenCL\SharedMemory;

/**
 * Creates a buffer with `CL_MEM_*` flags. It holds `$data`, which must be `$size` bytes long, or zeros. With
 * `CL_MEM_USE_HOST_PTR` it can stand over shared memory.
 *
 * @param resource|Context $context
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_buffer($context, int $flags, int $size, SharedMemory|string|null $data = null, &$errcode = null)
{
}

/**
 * Creates a view of part of a buffer.
 *
 * @param resource|Buffer $buffer
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_sub_buffer($buffer, int $flags, int $origin, int $size, &$errcode = null)
{
}

/**
 * Returns the bytes. A read that does not block returns true, and `cl_get_event_data()` has its bytes.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $buffer
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_read_buffer(
    $command_queue,
    $buffer,
    ?int $size = null,
    int $offset = 0,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): string|bool {
}

/**
 * Writes bytes to a buffer.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $buffer
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_write_buffer(
    $command_queue,
    $buffer,
    string $data,
    int $offset = 0,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Reads a 2D or 3D block, and returns as `cl_enqueue_read_buffer()` does.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $buffer
 * @param list<int> $buffer_origin
 * @param list<int> $host_origin
 * @param list<int> $region Bytes in a row, rows, and slices.
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_read_buffer_rect(
    $command_queue,
    $buffer,
    array $buffer_origin,
    array $host_origin,
    array $region,
    int $buffer_row_pitch = 0,
    int $buffer_slice_pitch = 0,
    int $host_row_pitch = 0,
    int $host_slice_pitch = 0,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): string|bool {
}

/**
 * Writes a 2D or 3D block.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $buffer
 * @param list<int> $buffer_origin
 * @param list<int> $host_origin
 * @param list<int> $region Bytes in a row, rows, and slices.
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_write_buffer_rect(
    $command_queue,
    $buffer,
    string $data,
    array $buffer_origin,
    array $host_origin,
    array $region,
    int $buffer_row_pitch = 0,
    int $buffer_slice_pitch = 0,
    int $host_row_pitch = 0,
    int $host_slice_pitch = 0,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Repeats a pattern, whose length is a power of two up to 128.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $buffer
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_fill_buffer(
    $command_queue,
    $buffer,
    string $pattern,
    int $offset = 0,
    ?int $size = null,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Copies bytes between buffers.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $src_buffer
 * @param resource|Buffer $dst_buffer
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_copy_buffer(
    $command_queue,
    $src_buffer,
    $dst_buffer,
    int $src_offset = 0,
    int $dst_offset = 0,
    ?int $size = null,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Copies a 2D or 3D block between buffers.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $src_buffer
 * @param resource|Buffer $dst_buffer
 * @param list<int> $src_origin
 * @param list<int> $dst_origin
 * @param list<int> $region Bytes in a row, rows, and slices.
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_copy_buffer_rect(
    $command_queue,
    $src_buffer,
    $dst_buffer,
    array $src_origin,
    array $dst_origin,
    array $region,
    int $src_row_pitch = 0,
    int $src_slice_pitch = 0,
    int $dst_row_pitch = 0,
    int $dst_slice_pitch = 0,
    ?array $wait_for = null,
    &$event = null,
): bool {
}
