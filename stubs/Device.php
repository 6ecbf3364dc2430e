<?php

namespace OpenCL;

/** A GPU, CPU or accelerator. */
final class Device
{
    /** The driver's name for it. */
    public readonly string $name;

    /** @var 'gpu'|'accelerator'|'cpu'|'custom' */
    public readonly string $kind;

    /** The name of its driver's platform. */
    public readonly string $platformName;

    /**
     * Every driver's devices; none where no driver is installed.
     *
     * @return list<Device>
     */
    public static function all(): array
    {
    }

    /**
     * The first discrete GPU, or else other GPU, accelerator or CPU.
     *
     * @throws Exception if there is no device.
     */
    public static function best(): Device
    {
    }

    /**
     * Answers one `CL_DEVICE_*` query, or all of them.
     *
     * @phpstan-return ($name is null ? array<string, mixed> : mixed)
     * @throws Exception
     */
    public function info(?int $name = null): mixed
    {
    }

    /** Whether it has an extension, such as `cl_khr_fp64`. */
    public function supports(string $extension): bool
    {
    }
}
