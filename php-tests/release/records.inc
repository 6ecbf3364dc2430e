<?php

// Reads the folders that tools/record-release.php wrote beside this file. They stand for what users have written
// and stored, so a failing test is cured in the extension and never in them.

declare(strict_types=1);

require_once __DIR__ . '/../common.inc';

/** @return array<string, array<mixed>> The entries of one release's index, such as "names". */
function read_index(string $release, string $index): array
{
    $entries = json_decode(file_get_contents(__DIR__ . "/$release/$index.json"), true, flags: JSON_THROW_ON_ERROR);
    return $entries ?: exit("$release/$index.json is empty\n");
}

/** @return list<string> A format is recorded only by the release that brought or changed it. */
function releases_with(string $file): array
{
    $paths = glob(__DIR__ . "/*/$file") ?: exit("no release has $file\n");
    return array_map(fn (string $path): string => basename(dirname($path)), $paths);
}

/** @return Generator<string, array<string, mixed>> An index's entries in every release, keyed by "release/name". */
function recorded(string $index): Generator
{
    foreach (releases_with("$index.json") as $release) {
        foreach (read_index($release, $index) as $name => $entry) {
            yield "$release/$name" => $entry;
        }
    }
}

/** Prints both values where they differ, and nothing otherwise, so that a new release changes no test's output. */
function expect_same(string $label, mixed $actual, mixed $expected): void
{
    if ($actual !== $expected) {
        check($label, $actual, $expected);
    }
}
