<?php

/** Programs. A null list of devices means all of the context's. */

use OpenCL\Context;
use OpenCL\Device;
use OpenCL\Program;
use OpenCL\Type;

/**
 * Creates a program from OpenCL C source, in one piece or several.
 *
 * @param resource|Context $context
 * @param list<string>|string $string
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_program_with_source($context, array|string $string, &$errcode = null)
{
}

/**
 * Creates a program from one binary for each device, as `CL_PROGRAM_BINARIES` gave them.
 *
 * @param resource|Context $context
 * @param resource|Device|list<resource|Device>|null $devices
 * @param list<string>|string $binaries
 * @param bool $allow_raw Also takes binaries from elsewhere, which cannot be checked and can crash the driver.
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_program_with_binary(
    $context,
    $devices,
    array|string $binaries,
    bool $allow_raw = false,
    &$errcode = null,
) {
}

/**
 * Creates a program from SPIR-V.
 *
 * @param resource|Context $context
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_program_with_il($context, string $il, &$errcode = null)
{
}

/**
 * Creates a program from kernels that the devices have built in.
 *
 * @param resource|Context $context
 * @param resource|Device|list<resource|Device>|null $devices
 * @param list<string>|string $kernel_names
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_create_program_with_built_in_kernels($context, $devices, array|string $kernel_names, &$errcode = null)
{
}

/**
 * Compiles and links a program. A failure's warning carries the build log.
 *
 * @param resource|Program $program
 * @param resource|Device|list<resource|Device>|null $devices
 * @param (callable(mixed, mixed): mixed)|null $callback Gets the program and `$userdata`.
 */
function cl_build_program(
    $program,
    $devices = null,
    ?string $options = null,
    ?callable $callback = null,
    mixed $userdata = null,
): bool {
}

/**
 * Compiles a program for `cl_link_program()`.
 *
 * @param resource|Program $program
 * @param resource|Device|list<resource|Device>|null $devices
 * @param array<string, resource|Program> $headers Source programs, by the name that includes them.
 * @param (callable(mixed, mixed): mixed)|null $callback Gets the program and `$user_data`.
 */
function cl_compile_program(
    $program,
    $devices = null,
    ?string $options = null,
    array $headers = [],
    ?callable $callback = null,
    mixed $user_data = null,
): bool {
}

/**
 * Links compiled programs into a new one.
 *
 * @param resource|Context $context
 * @param list<resource|Program> $programs
 * @param resource|Device|list<resource|Device>|null $devices
 * @param (callable(resource, mixed): mixed)|null $callback Gets the new program and `$user_data`.
 * @param mixed $errcode
 * @param-out int $errcode
 * @return resource|false
 */
function cl_link_program(
    $context,
    array $programs,
    $devices = null,
    ?string $options = null,
    ?callable $callback = null,
    mixed $user_data = null,
    &$errcode = null,
) {
}

/**
 * Answers one `CL_PROGRAM_*` query, or all of them.
 *
 * @param resource|Program $program
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_program_info($program, ?int $name = null): mixed
{
}

/**
 * Answers one `CL_PROGRAM_BUILD_*` query for a device, or all of them.
 *
 * @param resource|Program $program
 * @param resource|Device|null $device
 * @phpstan-return ($name is null ? array<string, mixed>|false : mixed)
 */
function cl_get_program_build_info($program, $device = null, ?int $name = null): mixed
{
}

/**
 * Sets a scalar constant of a SPIR-V program, for its next build.
 *
 * @param resource|Program $program
 */
function cl_set_program_specialization_constant($program, int $spec_id, mixed $value, Type|int $type): bool
{
}

/**
 * Calls `$callback($user_data)` once the program is gone.
 *
 * @param resource|Program $program
 * @param callable(mixed): mixed $callback
 */
function cl_set_program_release_callback($program, callable $callback, mixed $user_data = null): bool
{
}
