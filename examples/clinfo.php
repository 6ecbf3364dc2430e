<?php

// Lists every platform and device, with all that their drivers tell: clinfo.php

declare(strict_types=1);

function describe(mixed $value): string
{
    return match (true) {
        is_resource($value) => get_resource_type($value),
        isset($value['version']) => "{$value['name']} {$value['major']}.{$value['minor']}.{$value['patch']}",
        is_array($value) => implode(', ', array_map(describe(...), $value)),
        default => (string) $value,
    };
}

/** @param array<string, mixed> $info */
function show(string $indent, string $title, array $info): void
{
    echo "$indent$title: {$info['name']}\n";
    // A query that the driver refuses is null.
    foreach (array_filter($info, fn (mixed $value): bool => $value !== null) as $key => $value) {
        echo rtrim(sprintf('%-48s %s', "$indent  $key", describe($value))), "\n";
    }
}

// With no driver this warns, and says what to install.
$platforms = cl_get_platform_ids() ?: exit(1);
foreach ($platforms as $number => $platform) {
    show('', "Platform $number", cl_get_platform_info($platform));
    // A platform may have no device.
    $devices = @cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL) ?: [];
    foreach ($devices as $index => $device) {
        show('  ', "Device $number.$index", cl_get_device_info($device));
    }
    echo $devices ? '' : "  No devices\n";
}
