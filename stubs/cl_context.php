<?php

/** Contexts. */

use OpenCL\Context;
use OpenCL\Device;

/**
 * Creates a context on one device or several of one platform.
 *
 * @param resource|Device|list<resource|Device> $device
 * @param array<int, mixed>|null $properties `CL_CONTEXT_*` names and values, as a map or as C's flat list.
 * @param (callable(string, string, mixed): mixed)|null $callback
 *     Gets each error report, its private data and `$user_data`.
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_context(
    $device,
    ?array $properties = null,
    ?callable $callback = null,
    mixed $user_data = null,
    &$errcode = null,
) {
}

/**
 * Creates a context on a platform's devices of a `CL_DEVICE_TYPE_*`.
 *
 * @param array<int, mixed>|null $properties As for `cl_create_context()`.
 * @param (callable(string, string, mixed): mixed)|null $callback As for `cl_create_context()`.
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_context_from_type(
    int $device_type = CL_DEVICE_TYPE_DEFAULT,
    ?array $properties = null,
    ?callable $callback = null,
    mixed $user_data = null,
    &$errcode = null,
) {
}

/**
 * Answers one `CL_CONTEXT_*` query, or all of them.
 *
 * @param resource|Context $context
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_context_info($context, ?int $name = null): mixed
{
}

/**
 * Calls `$callback($user_data)` once the context is gone.
 *
 * @param resource|Context $context
 * @param callable(mixed): mixed $callback
 */
function cl_set_context_destructor_callback($context, callable $callback, mixed $user_data = null): bool
{
}
