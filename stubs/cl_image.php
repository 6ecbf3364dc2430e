<?php

/** Images and samplers. Origins and regions are in pixels, and a null region means the rest of the image. */

use OpenCL\Buffer;
use OpenCL\Context;
use OpenCL\Event;
use OpenCL\Image;

/**
 * Creates an image that holds `$data`, or zeros.
 *
 * @param resource|Context $context
 * @param array{image_channel_order: int, image_channel_data_type: int}|array{int, int} $format
 * @param array{
 *     image_type: int, image_width: int, image_height?: int, image_depth?: int, image_array_size?: int,
 *     image_row_pitch?: int, image_slice_pitch?: int, buffer?: resource|Buffer|null,
 *     mem_object?: resource|Buffer|null, num_mip_levels?: 0, num_samples?: 0
 * } $desc
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_image($context, int $flags, array $format, array $desc, ?string $data = null, &$errcode = null)
{
}

/**
 * Lists the formats that the context's devices take.
 *
 * @param resource|Context $context
 * @return list<array{image_channel_order: int, image_channel_data_type: int}>|false
 */
function cl_get_supported_image_formats(
    $context,
    int $flags = CL_MEM_READ_WRITE,
    int $image_type = CL_MEM_OBJECT_IMAGE2D,
): array|false {
}

/**
 * Answers one `CL_IMAGE_*` query, or all of them.
 *
 * @param resource|Image $image
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_image_info($image, ?int $name = null): mixed
{
}

/**
 * Reads pixels, and returns as `cl_enqueue_read_buffer()` does.
 *
 * @param resource|Context $command_queue
 * @param resource|Image $image
 * @param list<int> $origin
 * @param list<int>|null $region
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_read_image(
    $command_queue,
    $image,
    array $origin = [],
    ?array $region = null,
    int $row_pitch = 0,
    int $slice_pitch = 0,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): string|bool {
}

/**
 * Writes pixels.
 *
 * @param resource|Context $command_queue
 * @param resource|Image $image
 * @param list<int> $origin
 * @param list<int>|null $region
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_write_image(
    $command_queue,
    $image,
    string $data,
    array $origin = [],
    ?array $region = null,
    int $row_pitch = 0,
    int $slice_pitch = 0,
    bool $blocking = true,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Fills a region with one colour.
 *
 * @param resource|Context $command_queue
 * @param resource|Image $image
 * @param list<int|float> $color Four channels: ints for an unnormalized integer format, floats for the others.
 * @param list<int> $origin
 * @param list<int>|null $region
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_fill_image(
    $command_queue,
    $image,
    array $color,
    array $origin = [],
    ?array $region = null,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Copies pixels between images of one format.
 *
 * @param resource|Context $command_queue
 * @param resource|Image $src_image
 * @param resource|Image $dst_image
 * @param list<int> $src_origin
 * @param list<int> $dst_origin
 * @param list<int> $region
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_copy_image(
    $command_queue,
    $src_image,
    $dst_image,
    array $src_origin,
    array $dst_origin,
    array $region,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Copies pixels to a buffer, at a byte offset.
 *
 * @param resource|Context $command_queue
 * @param resource|Image $src_image
 * @param resource|Buffer $dst_buffer
 * @param list<int> $src_origin
 * @param list<int> $region
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_copy_image_to_buffer(
    $command_queue,
    $src_image,
    $dst_buffer,
    array $src_origin,
    array $region,
    int $dst_offset = 0,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Copies pixels from a buffer, at a byte offset.
 *
 * @param resource|Context $command_queue
 * @param resource|Buffer $src_buffer
 * @param resource|Image $dst_image
 * @param list<int> $dst_origin
 * @param list<int> $region
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_copy_buffer_to_image(
    $command_queue,
    $src_buffer,
    $dst_image,
    int $src_offset,
    array $dst_origin,
    array $region,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Creates a sampler with a `CL_ADDRESS_*` and a `CL_FILTER_*` mode.
 *
 * @param resource|Context $context
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_sampler(
    $context,
    bool $normalized_coords = true,
    int $addressing_mode = CL_ADDRESS_CLAMP,
    int $filter_mode = CL_FILTER_NEAREST,
    &$errcode = null,
) {
}

/**
 * Answers one `CL_SAMPLER_*` query, or all of them.
 *
 * @param resource $sampler
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_sampler_info($sampler, ?int $name = null): mixed
{
}
