<?php

// Finds what is wrong with PoCL's cache of compiled kernels. PoCL trusts that folder: a fault there aborts the
// process, or fails a build with no cause given.

declare(strict_types=1);

// PoCL files each program under two letters of its hash. Whatever else is in the folder may be someone else's.
const POCL_ENTRIES = '[A-P][A-P]';

// A build writes its preprocessed source, which is over a megabyte with the headers.
const ROOM_FOR_A_BUILD = 2 << 20;

/** @param array<string, string> $environment */
function pocl_cache_folder(array $environment): string
{
    $name = ($environment['POCL_KERNEL_CACHE'] ?? '1') === '0' ? 'pocl/uncached' : 'pocl/kcache';
    return $environment['POCL_CACHE_DIR'] ?? match (true) {
        ($environment['XDG_CACHE_HOME'] ?? '') !== '' => "$environment[XDG_CACHE_HOME]/$name",
        isset($environment['HOME']) => "$environment[HOME]/.cache/$name",
        default => "/tmp/$name",
    };
}

/** @return list<string> A line for each fault and then one for the cure, or none. PoCL must have started once. */
function pocl_cache_faults(string $folder): array
{
    $fault = cache_folder_fault($folder);
    if ($fault !== null) {
        return ["FAULT: $fault", 'CURE: put that right, or set POCL_CACHE_DIR to a folder that only this user writes'];
    }
    $found = ['closed' => [], 'damaged' => []];
    foreach (preg_grep('/^' . POCL_ENTRIES . '$/', @scandir($folder) ?: []) as $name) {
        foreach (faulty_cache_entries("$folder/$name") as $path => $kind) {
            $found[$kind][] = $path;
        }
    }
    ['closed' => $closed, 'damaged' => $damaged] = $found;
    $lines = [
        ...first_few($damaged, fn (string $path): string => "$path is cut short or overwritten"),
        ...first_few($closed, fn (string $path): string => "this user may not write to $path" . ownership($path)),
    ];
    return $lines ? [...$lines, pocl_cache_cure($folder, asRoot: $closed !== [])] : [];
}

function pocl_cache_cure(string $folder, bool $asRoot = false): string
{
    return 'CURE: empty the cache, and PoCL compiles each kernel again: '
        . ($asRoot ? 'sudo ' : '') . 'rm -rf ' . escapeshellarg($folder) . '/' . POCL_ENTRIES;
}

function cache_folder_fault(string $folder): ?string
{
    return match (true) {
        $folder === '' => 'POCL_CACHE_DIR is set, but empty',
        !file_exists($folder) => 'the folder does not exist, and PoCL cannot make it',
        !is_dir($folder) => 'it is a file, not a folder',
        !may_write_in($folder) => 'this user may not write to the folder' . ownership($folder),
        default => cache_disk_fault($folder),
    };
}

/** Writes a file, since that also meets a quota or a lack of inodes, which the free space does not show. */
function cache_disk_fault(string $folder): ?string
{
    $trial = "$folder/doctor-" . bin2hex(random_bytes(8));
    try {
        if (@file_put_contents($trial, random_bytes(ROOM_FOR_A_BUILD)) !== ROOM_FOR_A_BUILD) {
            return 'there is no room in the folder: its disk is full, or this user is at a limit';
        }
        @chmod($trial, 0700);
        return is_executable($trial) ? null : 'its disk is mounted noexec, so the kernels there cannot be loaded';
    } finally {
        @unlink($trial);
    }
}

/** @return Generator<string, 'closed'|'damaged'> Keyed by path. */
function faulty_cache_entries(string $path): Generator
{
    if (is_dir($path) && !is_link($path) && may_write_in($path)) {
        foreach (array_diff(@scandir($path) ?: [], ['.', '..']) as $name) {
            yield from faulty_cache_entries("$path/$name");
        }
    } elseif (is_dir($path) && !is_link($path)) {
        yield $path => 'closed';
    } elseif (is_damaged_cache_file($path)) {
        yield $path => 'damaged';
    }
}

function is_damaged_cache_file(string $path): bool
{
    $isBitcode = basename($path) === 'program.bc';
    // PoCL replaces a file that it cannot read.
    if (!($isBitcode || str_ends_with($path, '.so')) || !is_file($path) || !$file = @fopen($path, 'rb')) {
        return false;
    }
    return $isBitcode ? !is_whole_bitcode($file) : !is_whole_library($file);
}

/**
 * LLVM's bitcode is a magic number and then blocks, each of which states its length in words of four bytes.
 *
 * @param resource $file
 */
function is_whole_bitcode($file): bool
{
    $stringTableBlock = 23;
    $size = fstat($file)['size'];
    $hasStringTable = false;
    if (fread($file, 4) !== "BC\xC0\xDE") {
        return false;
    }
    for ($offset = 4; $offset + 8 <= $size; $offset += 8 + 4 * $words) {
        ['start' => $start, 'words' => $words] = unpack('Vstart/Vwords', stream_get_contents($file, 8, $offset));
        if (($start & 3) !== 1) {
            return false;
        }
        $hasStringTable = $hasStringTable || ($start >> 2 & 0xff) === $stringTableBlock;
    }
    return $offset === $size && $hasStringTable;
}

/**
 * A linker writes the table of an ELF file's sections last, so a cut loses it.
 *
 * @param resource $file
 */
function is_whole_library($file): bool
{
    $header = fread($file, 64);
    if (strlen($header) < 64 || !str_starts_with($header, "\x7fELF")) {
        return false;
    }
    $is64Bit = $header[4] === "\2";
    $table = unpack($is64Bit ? '@40/Qoffset/@58/Ssize/Scount' : '@32/Loffset/@46/Ssize/Scount', $header);
    return $table['offset'] + $table['size'] * $table['count'] <= fstat($file)['size'];
}

function may_write_in(string $folder): bool
{
    return is_writable($folder) && is_executable($folder);
}

function ownership(string $path): string
{
    $owner = fileowner($path);
    $name = function_exists('posix_getpwuid') ? posix_getpwuid($owner)['name'] ?? $owner : $owner;
    return sprintf(' (owner %s, mode %o)', $name, fileperms($path) & 0777);
}

/**
 * @param list<string> $paths
 * @param callable(string): string $describe
 * @return list<string>
 */
function first_few(array $paths, callable $describe): array
{
    $lines = array_map(fn (string $path): string => "FAULT: {$describe($path)}", array_slice($paths, 0, 3));
    $more = count($paths) - count($lines);
    return $more > 0 ? [...$lines, "and so for $more more"] : $lines;
}
