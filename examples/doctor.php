<?php

// Shows which OpenCL loader, drivers and devices PHP finds, tries each device, and says what to install.
// It exits with 0 when the default device runs a kernel.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\Device;

const NO_LOADER = -2000;

/** For each maker: its PCI vendor id, and its driver. */
const DRIVERS = [
    'NVIDIA' => [0x10de, "nvidia-opencl-icd on Debian; on Ubuntu, NVIDIA's driver includes it"],
    'AMD' => [0x1002, "mesa-opencl-icd with RUSTICL_ENABLE=radeonsi, or ROCm's OpenCL runtime"],
    'Intel' => [0x8086, 'intel-opencl-icd'],
    'no GPU' => [null, 'pocl-opencl-icd, which runs on the CPU'],
];

/** @param list<string> $lines */
function section(string $title, array $lines): void
{
    echo "$title\n", implode('', array_map(fn (string $line): string => "  $line\n", $lines ?: ['none']));
}

/** @return list<string> The loader's file, once a call has opened it. */
function loader(): array
{
    preg_match('~/\S*/libOpenCL\S*~', (string) @file_get_contents('/proc/self/maps'), $match);
    return [$match[0] ?? 'found'];
}

/** @return list<string> What tells the loader where the drivers are. */
function registrations(): array
{
    $lines = [];
    foreach (['OCL_ICD_VENDORS', 'OCL_ICD_FILENAMES', 'RUSTICL_ENABLE', 'POCL_DEVICES'] as $variable) {
        if (getenv($variable) !== false) {
            $lines[] = "$variable=" . getenv($variable);
        }
    }
    foreach (glob('/etc/OpenCL/vendors/*.icd') ?: [] as $file) {
        $lines[] = "$file: " . (is_readable($file) ? trim(file_get_contents($file)) : 'not readable');
    }
    return $lines;
}

/** @param resource $platform */
function describe_driver($platform): string
{
    $info = cl_get_platform_info($platform);
    $count = count(@cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL) ?: []);
    return "$info[name], $info[version]: $count " . ($count === 1 ? 'device' : 'devices');
}

/** Why a kernel does not run on the device, or null if it does. */
function fault(Device $device): ?string
{
    try {
        $context = new Context($device);
        $numbers = $context->buffer([1, 2, 3, 4], 'int');
        $context->build('kernel void square(global int *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }')
            ->kernel('square')
            ->run([$numbers], global: 4);
        return $numbers->toArray() === [1, 4, 9, 16] ? null : 'its results are wrong';
    } catch (OpenCL\Exception $error) {
        return $error->getMessage();
    }
}

function reason_for_default(): string
{
    $wishes = ['the setting opencl.device' => ini_get('opencl.device'), 'OPENCL_DEVICE' => getenv('OPENCL_DEVICE')];
    foreach ($wishes as $source => $wish) {
        if (trim((string) $wish) !== '') {
            return "it is the first to match \"$wish\", from $source";
        }
    }
    return 'it ranks first (discrete GPU, other GPU, accelerator, CPU); opencl.device or OPENCL_DEVICE picks another';
}

/** @return list<string> */
function advice(): array
{
    $vendors = [];
    foreach (glob('/sys/bus/pci/devices/*') ?: [] as $card) {
        // PCI class 3 is the display controllers.
        if (str_starts_with((string) @file_get_contents("$card/class"), '0x03')) {
            $vendors[] = intval(trim(file_get_contents("$card/vendor")), 16);
        }
    }
    $lines = [];
    foreach (DRIVERS as $maker => [$vendor, $packages]) {
        $lines[] = "$maker: $packages" . (in_array($vendor, $vendors, true) ? '  <- this machine has one' : '');
    }
    foreach (glob('/dev/dri/renderD*') ?: [] as $node) {
        if (!is_writable($node)) {
            $lines[] = "This user may not open $node: add it to the group that owns that file.";
        }
    }
    return $lines;
}

if (!extension_loaded('opencl')) {
    section('Extension', ['not loaded: run ./dev install, or add extension=opencl.so to php.ini']);
    exit(1);
}
section('Extension', [sprintf('opencl %s in PHP %s (%s)', phpversion('opencl'), PHP_VERSION, PHP_SAPI)]);

$platforms = @cl_get_platform_ids() ?: [];
section('Loader', cl_last_error() === NO_LOADER ? ['not found: install ocl-icd-libopencl1'] : loader());
section('Registered drivers', registrations());
section('Loaded drivers', array_map(describe_driver(...), $platforms));

$devices = Device::all();
$faults = array_map(fault(...), $devices);
section('Devices', array_map(
    fn (Device $device, ?string $fault): string
        => "$device->name ($device->kind, $device->platformName): " . ($fault ? "FAILS: $fault" : 'runs a kernel'),
    $devices,
    $faults,
));

try {
    $default = Context::default()->device;
    $works = $faults[array_search($default, $devices, true)] === null;
    section('Default device', [$default->name, 'because ' . reason_for_default()]);
} catch (OpenCL\Exception $error) {
    $works = false;
    section('Default device', ["none: {$error->getMessage()}"]);
}

if (!$works || $default->kind !== 'gpu') {
    section('What to install (Debian and Ubuntu)', advice());
}
exit($works ? 0 : 1);
