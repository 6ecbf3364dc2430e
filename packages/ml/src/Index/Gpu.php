<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\Context;
use OpenCL\Exception;

/**
 * Tells whether arrays run on a GPU that has memory of its own. Asking opens no driver that would have stayed shut.
 *
 * @internal
 */
final class Gpu
{
    /** The share of the memory that an index may fill, so that what else is remembered does not push it out. */
    private const SHARE = 0.8;

    /** Whether they do, and a worker can keep so many bytes there. */
    public static function canKeep(int $bytes): bool
    {
        $backend = ini_get('opencl.array_backend');
        $isInUse = $backend === 'device' || ($backend !== 'host' && cl_stats()['programs_built'] > 0);
        try {
            return $isInUse && $bytes <= self::SHARE * self::room();
        } catch (Exception) {
            // A process that was forked cannot ask the driver.
            return false;
        }
    }

    /** The bytes that can be remembered on such a GPU, or 0 on any other device. */
    private static function room(): int
    {
        $device = Context::default()->device;
        if ($device?->kind !== 'gpu' || $device->info(CL_DEVICE_HOST_UNIFIED_MEMORY)) {
            return 0;
        }
        return min(self::persistentMemory(), $device->info(CL_DEVICE_GLOBAL_MEM_SIZE));
    }

    private static function persistentMemory(): int
    {
        $setting = strtoupper(trim(ini_get('opencl.persistent_memory')));
        $unit = ['K' => 1 << 10, 'M' => 1 << 20, 'G' => 1 << 30][substr($setting, -1)] ?? 1;
        return (int) $setting < 0 ? PHP_INT_MAX : (int) $setting * $unit;
    }
}
