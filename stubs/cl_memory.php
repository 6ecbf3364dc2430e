<?php

/** Memory objects, mapping and pipes. */

use OpenCL\Buffer;
use OpenCL\Context;
use OpenCL\Event;
use OpenCL\Image;
use OpenCL\MappedMemory;

/**
 * Answers one `CL_MEM_*` query, or all of them.
 *
 * @param resource|Buffer|Image $memobj
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_mem_object_info($memobj, ?int $name = null): mixed
{
}

/**
 * Calls `$callback($user_data)` once the memory object is gone.
 *
 * @param resource|Buffer|Image $memobj
 * @param callable(mixed): mixed $callback
 */
function cl_set_mem_object_destructor_callback($memobj, callable $callback, mixed $user_data = null): bool
{
}

/**
 * Maps bytes of a buffer for the access that the `CL_MAP_*` flags name.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $buffer
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_map_buffer(
    $command_queue,
    $buffer,
    int $flags = CL_MAP_READ,
    int $offset = 0,
    ?int $size = null,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): MappedMemory|false {
}

/**
 * Maps a region of an image for the access that the `CL_MAP_*` flags name.
 *
 * @param resource|Context $command_queue
 * @param resource|Image $image
 * @param list<int> $origin
 * @param list<int>|null $region
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_map_image(
    $command_queue,
    $image,
    int $flags = CL_MAP_READ,
    array $origin = [],
    ?array $region = null,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): MappedMemory|false {
}

/**
 * Ends a mapping. `$mapped` is unusable from then on.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer|Image $memobj
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_unmap_mem_object(
    $command_queue,
    $memobj,
    MappedMemory $mapped,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Moves memory objects to the queue's device, or as the `CL_MIGRATE_MEM_OBJECT_*` flags say.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Buffer|Image> $mem_objects
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_migrate_mem_objects(
    $command_queue,
    array $mem_objects,
    int $flags = 0,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Creates a pipe for kernels to exchange packets through.
 *
 * @param resource|Context $context
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_pipe($context, int $flags, int $packet_size, int $max_packets, &$errcode = null)
{
}

/**
 * Answers one `CL_PIPE_*` query, or all of them.
 *
 * @param resource $pipe
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_pipe_info($pipe, ?int $name = null): mixed
{
}
