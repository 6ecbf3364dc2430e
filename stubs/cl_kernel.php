<?php

/** Kernels. */

use OpenCL\Context;
use OpenCL\Device;
use OpenCL\Event;
use OpenCL\Kernel;
use OpenCL\Program;
use OpenCL\SharedMemory;
use OpenCL\Type;

/**
 * Creates one of a built program's kernels.
 *
 * @param resource|Program $program
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_kernel($program, string $name, &$errcode = null)
{
}

/**
 * Creates all of a built program's kernels.
 *
 * @param resource|Program $program
 * @param mixed $errcode
 * @param-out int $errcode
 * @return list<resource>|false
 */
function cl_create_kernels_in_program($program, &$errcode = null): array|false
{
}

/**
 * Copies a kernel, with its arguments.
 *
 * @param resource|Kernel $kernel
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_clone_kernel($kernel, &$errcode = null)
{
}

/**
 * Answers one `CL_KERNEL_*` query, or all of them.
 *
 * @param resource|Kernel $kernel
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_kernel_info($kernel, ?int $name = null): mixed
{
}

/**
 * Answers one `CL_KERNEL_ARG_*` query about a parameter, or all of them.
 *
 * @param resource|Kernel $kernel
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_kernel_arg_info($kernel, int $index, ?int $name = null): mixed
{
}

/**
 * Answers one query such as `CL_KERNEL_WORK_GROUP_SIZE`, or all of them.
 *
 * @param resource|Kernel $kernel
 * @param resource|Device|null $device
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_kernel_work_group_info($kernel, $device = null, ?int $name = null): mixed
{
}

/**
 * Answers one query such as `CL_KERNEL_MAX_NUM_SUB_GROUPS`, or all of them.
 *
 * @param resource|Kernel $kernel
 * @param resource|Device|null $device
 * @param list<int>|int|null $input The local size or the count of sub-groups that the query is about.
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_kernel_sub_group_info($kernel, $device = null, ?int $name = null, array|int|null $input = null): mixed
{
}

/**
 * Sets an argument, converted and checked by the kernel's own signature.
 *
 * @param resource|Kernel $kernel
 * @param mixed $value A number, a list for a vector, a handle, null, a `LocalMemory`, or its size in bytes.
 * @param Type|int|null $type A `CL_C_TYPE_*` or a `Type`; needed only for a struct, or without source.
 */
function cl_set_kernel_arg($kernel, int $index, mixed $value, Type|int|null $type = null): bool
{
}

/**
 * Sets a pointer argument to a byte offset in shared memory.
 *
 * @param resource|Kernel $kernel
 */
function cl_set_kernel_arg_svm_pointer($kernel, int $index, SharedMemory $svm_pointer, int $offset = 0): bool
{
}

/**
 * Sets a `CL_KERNEL_EXEC_INFO_*`.
 *
 * @param resource|Kernel $kernel
 * @param list<SharedMemory>|bool $value The memory that the kernel reaches indirectly, or the switch.
 */
function cl_set_kernel_exec_info($kernel, int $name, mixed $value): bool
{
}

/**
 * Launches a kernel over one to three dimensions.
 *
 * @param resource|Context $command_queue
 * @param resource|Kernel $kernel
 * @param list<int|float>|int|float $global_size A float must be whole.
 * @param list<int|float>|int|float|null $local_size Null means the kernel's required size, or the driver's.
 * @param list<int|float>|int|float|null $global_offset
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_nd_range_kernel(
    $command_queue,
    $kernel,
    array|int|float $global_size,
    array|int|float|null $local_size = null,
    array|int|float|null $global_offset = null,
    ?array $wait_for = null,
    &$event = null,
): bool {
}

/**
 * Launches a kernel as one work-item.
 *
 * @param resource|Context $command_queue
 * @param resource|Kernel $kernel
 * @param list<resource|Event>|null $wait_for
 * @param mixed $event
 * @param-out resource $event
 */
function cl_enqueue_task($command_queue, $kernel, ?array $wait_for = null, &$event = null): bool
{
}
