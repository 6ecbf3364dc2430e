<?php

/** Shared virtual memory. Sizes and offsets are in bytes, and a null size means the rest. */

use OpenCL\Context;
use OpenCL\Event;
use OpenCL\SharedMemory;

/**
 * Allocates zeroed memory that the host and the context's devices address alike.
 *
 * @param resource|Context $context
 * @param mixed $errcode
 * @param-out int $errcode
 */
function cl_svm_alloc($context, int $flags, int $size, int $alignment = 0, &$errcode = null): SharedMemory|false
{
}

/**
 * Frees shared memory. `$svm_pointer` is unusable from then on.
 *
 * @param resource|Context $context
 */
function cl_svm_free($context, SharedMemory $svm_pointer): bool
{
}

/**
 * Frees shared memory in the queue's order.
 *
 * @param resource|Context $command_queue
 * @param list<SharedMemory> $svm_pointers
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_svm_free($command_queue, array $svm_pointers, ?array $wait_for = null, &$event = null): bool
{
}

/**
 * Gives the script access to coarse-grained memory, as the `CL_MAP_*` flags say.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_svm_map(
    $command_queue,
    SharedMemory $svm_pointer,
    int $flags = CL_MAP_READ,
    int $offset = 0,
    ?int $size = null,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Gives mapped memory back to the device.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_svm_unmap($command_queue, SharedMemory $svm_pointer, ?array $wait_for = null, &$event = null): bool
{
}

/**
 * Copies bytes between shared allocations.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_svm_memcpy(
    $command_queue,
    SharedMemory $dst_pointer,
    SharedMemory $src_pointer,
    int $dst_offset = 0,
    int $src_offset = 0,
    ?int $size = null,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Repeats a pattern, whose length is a power of two up to 128.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_svm_mem_fill(
    $command_queue,
    SharedMemory $svm_pointer,
    string $pattern,
    int $offset = 0,
    ?int $size = null,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Moves shared memory to the queue's device, or as the `CL_MIGRATE_MEM_OBJECT_*` flags say.
 *
 * @param resource|Context $command_queue
 * @param list<SharedMemory> $svm_pointers
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_svm_migrate_mem(
    $command_queue,
    array $svm_pointers,
    int $flags = 0,
    ?array $wait_for = null,
    &$event = null,
): bool {
}
