<?php

/** Command queues. */

use OpenCL\Context;
use OpenCL\Device;
use OpenCL\Event;

/**
 * Creates a queue.
 *
 * @param resource|Context $context
 * @param resource|Device|null $device Null for the context's first device.
 * @param array<int, int>|int|null $properties `CL_QUEUE_*` flags, or a property list.
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_command_queue($context, $device = null, array|int|null $properties = null, &$errcode = null)
{
}

/**
 * Answers one `CL_QUEUE_*` query, or all of them.
 *
 * @param resource|Context $command_queue
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_command_queue_info($command_queue, ?int $name = null): mixed
{
}

/**
 * Makes an on-device queue the device's default.
 *
 * @param resource|Context $context
 * @param resource|Device $device
 * @param resource|Context $command_queue
 */
function cl_set_default_device_command_queue($context, $device, $command_queue): bool
{
}

/**
 * Sends the queued commands to the device, without waiting.
 *
 * @param resource|Context $command_queue
 */
function cl_flush($command_queue): bool
{
}

/**
 * Waits for every queued command.
 *
 * @param resource|Context $command_queue
 */
function cl_finish($command_queue): bool
{
}

/**
 * Queues a command that ends when `$wait_for` has, or else when all earlier commands have.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_marker($command_queue, ?array $wait_for = null, &$event = null): bool
{
}

/**
 * Queues a marker that also holds back later commands.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_barrier($command_queue, ?array $wait_for = null, &$event = null): bool
{
}

/**
 * Holds back later commands until the events are complete.
 *
 * @param resource|Context $command_queue
 * @param list<resource|Event> $events
 */
function cl_enqueue_wait_for_events($command_queue, array $events): bool
{
}
