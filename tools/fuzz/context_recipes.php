<?php

// Platforms, devices, contexts, queues and events.
// A recipe is a weight, and a function that gives good arguments up to those that Caller adds.

namespace OpenCL\Fuzz;

/** @return array<string, array{int|string, callable}> */
function context_recipes(Pool $pool): array
{
    $platform = fn (): mixed => cl_get_device_info($pool->device(), CL_DEVICE_PLATFORM);
    $type = fn (): int => one_of([CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU]);
    $devices = fn (): array => [$pool->takeOrNull('device') ?? $pool->device(), $pool->takeOrNull('device')];
    $properties = fn (): array => [CL_CONTEXT_PLATFORM => $platform()];
    $queueFlags = fn (): int => one_of([0, 0, 0, 1, 2, 2, 2, 3, 5, 13]);
    return [
        'cl_get_platform_ids' => [1, fn () => []],
        'cl_get_platform_info' => [2, fn () => [$platform(), query('CL_PLATFORM_')]],
        'cl_unload_platform_compiler' => ['costly', fn () => [$platform()]],
        'cl_get_device_ids' => [2, fn () => [$platform(), $type()]],
        'cl_get_device_info' => [3, fn () => [$devices()[0], query('CL_DEVICE_')]],
        'cl_create_sub_devices' => [2, fn () => [$devices()[0], one_of([
            [CL_DEVICE_PARTITION_EQUALLY, 1],
            [CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0],
            [CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN => CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE],
        ])]],
        'cl_get_host_timer' => [1, fn () => [$pool->device()]],
        'cl_get_device_and_host_timer' => [1, fn () => [$pool->device()]],
        'cl_create_context' => ['costly', fn () => [array_filter($devices()), chance(50) ? null : $properties()]],
        'cl_create_context_from_type' => ['costly', fn () => [$type(), $properties()]],
        'cl_get_context_info' => [3, fn () => [$pool->take('context'), query('CL_CONTEXT_')]],
        'cl_set_context_destructor_callback' => [1, fn () => [$pool->take('context')]],
        'cl_create_command_queue' => [8, fn () => [
            $pool->take('context'),
            $pool->device(),
            chance(70) ? $queueFlags() : [CL_QUEUE_PROPERTIES => $queueFlags()],
        ]],
        'cl_get_command_queue_info' => [3, fn () => [$pool->queue(), query('CL_QUEUE_')]],
        'cl_set_default_device_command_queue' => [1, fn () => [
            $pool->take('context'), $pool->device(), $pool->queue(),
        ]],
        'cl_release' => [25, fn () => [$pool->remove()]],
        'cl_last_error' => [1, fn () => []],
        'cl_error_name' => [1, fn () => [-mt_rand(0, 80)]],
        'cl_stats' => [2, fn () => []],
        'cl_pack' => [2, fn () => [mt_rand(CL_C_TYPE_CHAR, CL_C_TYPE_DOUBLE), [1, 2, 3]]],
        'cl_unpack' => [2, fn () => [mt_rand(CL_C_TYPE_CHAR, CL_C_TYPE_DOUBLE16), own_bytes(128)]],
    ];
}

/** @return array<string, array{int|string, callable}> */
function event_recipes(Pool $pool): array
{
    $ofType = fn (int ...$types): mixed => $pool->take(
        'event',
        fn (mixed $event): bool => in_array(cl_get_event_info($event, CL_EVENT_COMMAND_TYPE), $types, true),
    );
    // A user event that a callback waits for, and that is closed unset, lives until the request ends.
    $ofCommand = fn (): mixed => $pool->take(
        'event',
        fn (mixed $event): bool => cl_get_event_info($event, CL_EVENT_COMMAND_TYPE) !== CL_COMMAND_USER,
    );
    return [
        'cl_flush' => [8, fn () => [$pool->queue()]],
        'cl_finish' => [12, fn () => [$pool->queue()]],
        'cl_enqueue_marker' => [10, fn () => [$pool->queue()]],
        'cl_enqueue_barrier' => [10, fn () => [$pool->queue()]],
        'cl_enqueue_wait_for_events' => [5, fn () => [$pool->queue(), some_events($pool)]],
        'cl_wait_for_events' => [10, fn () => [some_events($pool)]],
        'cl_get_event_info' => [6, fn () => [$pool->take('event'), query('CL_EVENT_')]],
        'cl_get_event_profiling_info' => [4, fn () => [$pool->take('event'), query('CL_PROFILING_')]],
        'cl_get_event_data' => [12, fn () => [
            $ofType(CL_COMMAND_READ_BUFFER, CL_COMMAND_READ_BUFFER_RECT, CL_COMMAND_READ_IMAGE),
        ]],
        'cl_create_user_event' => [12, fn () => [$pool->take('context')]],
        'cl_set_user_event_status' => [6, fn () => [$ofType(CL_COMMAND_USER), chance(75) ? CL_COMPLETE : -5]],
        'cl_set_event_callback' => [8, fn () => [$ofCommand(), mt_rand(CL_COMPLETE, CL_SUBMITTED)]],
        'Event::wait' => [2, fn () => [$pool->take('event', 'is_object')]],
    ];
}

/** @return list<mixed> */
function some_events(Pool $pool): array
{
    return array_values(array_filter(array_map(fn (): mixed => $pool->takeOrNull('event'), range(1, mt_rand(1, 3)))));
}
