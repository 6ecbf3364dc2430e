<?php

// Prints the licences of the Rust crates that opencl.so is built from, as their own sources give them.
// The arguments go to `cargo tree`, to choose the features.

declare(strict_types=1);

function cargo(string ...$arguments): string
{
    $process = proc_open(['cargo', ...$arguments, '--locked'], [1 => ['pipe', 'w']], $pipes, dirname(__DIR__));
    $output = stream_get_contents($pipes[1]);
    return proc_close($process) === 0 ? $output : throw new RuntimeException("cargo $arguments[0] has failed");
}

/** @return list<string> the licences and notices in a crate's folder and below it, where borrowed code has its own */
function license_texts(string $folder): array
{
    $texts = [];
    foreach (array_diff(scandir($folder), ['.', '..', 'tests', 'benches', 'examples']) as $name) {
        if (is_dir("$folder/$name")) {
            array_push($texts, ...license_texts("$folder/$name"));
        } elseif (preg_match('/^(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.rs$)/i', $name)) {
            $texts[] = trim(str_replace("\r", '', file_get_contents("$folder/$name")), "\n");
        }
    }
    return $texts;
}

/**
 * Some crates name a licence and leave its text out. They get the standard text, and the list names their authors.
 *
 * @param list<string> $texts those of all the crates
 */
function standard_text(string $license, array $texts): string
{
    if (str_contains($license, 'MIT')) {
        $terms = strstr(file_get_contents(__DIR__ . '/../LICENSE'), 'Permission is hereby granted');
        return "MIT License\n\nCopyright (c) the authors, as listed above\n\n" . trim($terms);
    }
    $apache = preg_grep('/^\s*Apache License\s+Version 2\.0.*Copyright \[yyyy\]/s', $texts);
    return $license === 'Apache-2.0' && $apache ? reset($apache) : throw new RuntimeException("No text for $license");
}

// What runs only during the build leaves nothing of its own in the library.
$tree = cargo('tree', '--package=opencl', '--edges=normal,no-proc-macro', '--prefix=none', ...array_slice($argv, 1));
$crates = [];
foreach (json_decode(cargo('metadata', '--format-version=1'), flags: JSON_THROW_ON_ERROR)->packages as $crate) {
    if ($crate->source !== null && str_contains($tree, "\n$crate->name v$crate->version")) {
        $crate->texts = license_texts(dirname($crate->manifest_path));
        $crates["$crate->name $crate->version"] = $crate;
    }
}
ksort($crates);
$allTexts = array_merge(...array_column($crates, 'texts'));

echo "opencl.so contains Rust's standard library and these crates. The source of each is published, unchanged, in\n",
    "Rust's package registry under this name and version. The texts of their licences follow the list.\n\n",
    "Rust's standard library: MIT OR Apache-2.0, by The Rust Project Developers\n";
$cratesOfText = [standard_text('MIT', $allTexts) => ["Rust's standard library"]];
foreach ($crates as $name => $crate) {
    $authors = implode(', ', preg_replace('/\s*<.*>/', '', $crate->authors)) ?: "the authors of $crate->name";
    echo "$name: $crate->license, by $authors\n";
    $lacksMit = $crate->license === 'MIT' && !preg_grep('/hereby\s+granted/', $crate->texts);
    $texts = $crate->texts && !$lacksMit ? [] : [standard_text($crate->license ?? '', $allTexts)];
    foreach (array_unique([...$texts, ...$crate->texts]) as $text) {
        $cratesOfText[$text][] = $name;
    }
}
$rule = str_repeat('=', 80);
foreach ($cratesOfText as $text => $names) {
    echo "\n$rule\n", wordwrap(implode(', ', $names), 80), "\n$rule\n\n$text\n";
}
