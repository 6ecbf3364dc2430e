<?php

// Statistics of each numeric column by group, passing over missing values: groups.php TABLE COLUMN
// The table is an ARFF file, as OpenML serves them, and may be gzipped. Try the column `species` of scikit-learn's
// sklearn/datasets/tests/data/openml/id_42585/data-v1-dl-21854866.arff.gz: the Palmer penguins, measured by Gorman
// and Palmer Station LTER and published by Horst, Hill and Gorman (2020).

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/lib/table.php';

/** @return array{list<array<string, ?string>>, list<string>} the rows, and the names of the numeric columns */
function read_arff(string $path): array
{
    $text = is_file($path) ? implode(gzfile($path)) : stop("$path is not a file");
    preg_match_all('/^@attribute\s+(\S+)\s+(real|numeric|integer)?/mi', $text, $header);
    $rows = [];
    foreach (preg_grep('/^[^%@\s]/', preg_split('/\R/', $text)) as $line) {
        $cells = array_map(fn (string $cell): ?string => $cell === '?' ? null : $cell, str_getcsv($line, escape: ''));
        $rows[] = count($cells) === count($header[1]) ? array_combine($header[1], $cells) : stop("$path is not ARFF");
    }
    return [$rows, array_values(array_intersect_key($header[1], array_filter($header[2])))];
}

[, $path, $by] = count($argv) === 3 ? $argv : stop('Usage: groups.php TABLE COLUMN');
[$rows, $columns] = read_arff($path);
$labels = array_map(fn (?string $label): string => $label ?? '?', array_column($rows, $by)) ?: stop("No column $by");

// Groups are numbered from 0, and null loads as NaN.
$names = array_values(array_unique($labels));
$numbers = array_flip($names);
$groups = NDArray::from(array_map(fn (string $label): int => $numbers[$label], $labels));
$values = NDArray::from($rows, DType::Float32, columns: $columns);

$means = $values->meanBy($groups, skipNan: true);
$statistics = [
    'missing' => $values->isnan()->sumBy($groups),
    'mean' => $means,
    'std' => (($values - $means[$groups]) ** 2)->meanBy($groups, skipNan: true)->sqrt(),
    'min' => $values->minBy($groups, skipNan: true),
    'median' => NDArray::stack(
        array_map(fn (int $group): NDArray => $values[$groups->eq($group)]->median(0, skipNan: true), $numbers),
    ),
    'max' => $values->maxBy($groups, skipNan: true),
];

foreach (NDArray::stack($statistics, axis: -1)->toArray() as $group => $table) {
    vprintf("\n%-20s" . str_repeat('%10s', count($statistics)) . "\n", [$names[$group], ...array_keys($statistics)]);
    foreach (array_combine($columns, $table) as $column => $line) {
        vprintf('%-20s%10d' . str_repeat('%10.2f', count($line) - 1) . "\n", [$column, ...$line]);
    }
}
