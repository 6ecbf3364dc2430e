<?php

/** Events. */

use OpenCL\Context;
use OpenCL\Event;

/**
 * Waits until all the events are complete.
 *
 * @param list<resource|Event> $events
 */
function cl_wait_for_events(array $events): bool
{
}

/**
 * Answers one `CL_EVENT_*` query, or all of them.
 *
 * @param resource|Event $event
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_event_info($event, ?int $name = null): mixed
{
}

/**
 * Answers one `CL_PROFILING_COMMAND_*` query, or all of them, in nanoseconds.
 *
 * @param resource|Event $event
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_event_profiling_info($event, ?int $name = null): mixed
{
}

/**
 * Waits for a read that did not block, and returns its bytes.
 *
 * @param resource|Event $event
 */
function cl_get_event_data($event): string|false
{
}

/**
 * Creates an event that the script completes.
 *
 * @param resource|Context $context
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_user_event($context, &$errcode = null)
{
}

/**
 * Ends a user event with `CL_COMPLETE` or a negative error code.
 *
 * @param resource|Event $event
 */
function cl_set_user_event_status($event, int $execution_status): bool
{
}

/**
 * Calls back once the event reaches `CL_SUBMITTED`, `CL_RUNNING` or `CL_COMPLETE`.
 *
 * @param resource|Event $event
 * @param callable(mixed, int, mixed): mixed $callback Gets the event, the status or an error, and `$user_data`.
 */
function cl_set_event_callback($event, int $status, callable $callback, mixed $user_data = null): bool
{
}
