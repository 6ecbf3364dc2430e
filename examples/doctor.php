<?php

// Shows which OpenCL loader, drivers and devices PHP finds, tries each device, and says what to install.
// It exits with 0 when the default device runs a kernel, and its cache, if it is PoCL's, has no fault.
//
//     php doctor.php [--patience=SECONDS]

declare(strict_types=1);

require __DIR__ . '/lib/isolated.php';
require __DIR__ . '/lib/pocl-cache.php';
require __DIR__ . '/lib/probes.php';

const POCL = 'Portable Computing Language';

/** For each maker: its PCI vendor id, and its driver. */
const DRIVERS = [
    'NVIDIA' => [0x10de, "nvidia-opencl-icd on Debian; on Ubuntu, NVIDIA's driver includes it"],
    'AMD' => [
        0x1002,
        'mesa-opencl-icd 23.1 or newer (on Debian 12, from bookworm-backports) with RUSTICL_ENABLE=radeonsi,'
            . " or AMD's ROCm",
    ],
    'Intel' => [0x8086, 'intel-opencl-icd'],
    'no GPU' => [null, 'pocl-opencl-icd, which runs on the CPU'],
];

/** @param list<string> $lines */
function section(string $title, array $lines): void
{
    echo "$title\n", implode('', array_map(fn (string $line): string => "  $line\n", $lines ?: ['none']));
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

function reason_for_default(): string
{
    $wishes = ['the setting opencl.device' => ini_get('opencl.device'), 'OPENCL_DEVICE' => getenv('OPENCL_DEVICE')];
    foreach ($wishes as $source => $wish) {
        if (trim((string) $wish) !== '') {
            return "it is the first to match \"$wish\", from $source";
        }
    }
    return 'it ranks first (discrete GPU, other GPU, accelerator, CPU, and last any with OpenCL 1.1 or older);'
        . ' opencl.device or OPENCL_DEVICE picks another';
}

/** Whether a probe that failed passes once PoCL has a new, empty cache. Null where that cannot be tried. */
function passes_with_empty_cache(string $probe, int ...$arguments): ?bool
{
    return with_temporary_folder(fn (string $folder): ?bool => can_isolate() && cache_folder_fault($folder) === null
        ? isolated($probe, $arguments, ['POCL_CACHE_DIR' => $folder])->fault === null
        : null);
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

answer_if_child();

if (!extension_loaded('opencl')) {
    section('Extension', ['not loaded: run ./dev install, or add extension=opencl.so to php.ini']);
    exit(1);
}
section('Extension', [sprintf('opencl %s in PHP %s (%s)', phpversion('opencl'), PHP_VERSION, PHP_SAPI)]);

$survey = isolated('survey_drivers');
$devices = $survey->value['devices'] ?? [];
section('Loader', [$survey->value['loader'] ?? 'found']);
section('Registered drivers', registrations());
section('Loaded drivers', $survey->value['drivers'] ?? ["FAILS: $survey->fault"]);

$faults = array_map(fn (int $index): ?string => isolated('try_device', [$index])->fault, array_keys($devices));
section('Devices', array_map(
    fn (array $device, ?string $fault): string
        => "$device[name] ($device[kind], $device[platform]): " . ($fault ? "FAILS: $fault" : 'runs a kernel'),
    $devices,
    $faults,
));

$choice = isolated('default_device');
$default = $choice->fault === null ? $devices[$choice->value] ?? null : null;
$works = $default !== null && $faults[$choice->value] === null;
section('Default device', $default ? [$default['name'], 'because ' . reason_for_default()] : ["none: $choice->fault"]);

// A trial passes beside other programs' damaged entries, so the cache is checked even then.
$cacheFaults = [];
$cacheStopsSurvey = $survey->fault !== null && passes_with_empty_cache('survey_drivers');
if ($cacheStopsSurvey || in_array(POCL, $survey->value['platforms'] ?? [], true)) {
    $folder = pocl_cache_folder($survey->value['environment'] ?? getenv());
    $cacheFaults = pocl_cache_faults($folder);
    $failing = array_intersect(array_keys(array_filter($faults)), array_keys(array_column($devices, 'platform'), POCL));
    $retrial = $failing && !$cacheFaults ? passes_with_empty_cache('try_device', reset($failing)) : null;
    if (!$cacheFaults && ($retrial || $cacheStopsSurvey)) {
        $cacheFaults = ['FAULT: it is damaged, since PoCL works with an empty one', pocl_cache_cure($folder)];
    }
    $verdict = 'no fault found' . ($retrial === false ? ', and the device fails with an empty cache too' : '');
    section("PoCL's cache", [$folder ?: '""', ...($cacheFaults ?: [$verdict])]);
}

if ($works ? $default['kind'] !== 'gpu' : !$cacheFaults) {
    section('What to install (Debian and Ubuntu)', advice());
}
exit($works && !($cacheFaults && $default['platform'] === POCL) ? 0 : 1);
