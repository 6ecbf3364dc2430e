<?php

// Statistics of each numeric column by group, passing over missing values: groups.php TABLE COLUMN
// The table is an ARFF file, as OpenML serves them, and may be gzipped. Try the column `species` of scikit-learn's
// sklearn/datasets/tests/data/openml/id_42585/data-v1-dl-21854866.arff.gz: the Palmer penguins, measured by Gorman
// and Palmer Station LTER and published by Horst, Hill and Gorman (2020).

declare(strict_types=1);

use OpenCL\NDArray;

require __DIR__ . '/lib/table.php';

/** @return array{list<array<string, string|float|null>>, list<string>} the rows, and the numeric columns' names */
function read_arff(string $path): array
{
    [$rows, $names, $numeric] = [[], [], []];
    foreach (filled_lines($path) as $number => $line) {
        $line = trim($line);
        if ($line === '' || $line[0] === '%') {
            continue;
        }
        preg_match('//u', $line) || stop("$path, line $number is not UTF-8. Save the file as UTF-8");
        if (preg_match('/^@attribute\s+(?|"(.*?)"|\'(.*?)\'|(\S+))\s+(real|numeric|integer)?/i', $line, $found)) {
            if (isset($found[2])) {
                $numeric[count($names)] = $found[1];
            }
            $names[] = $found[1];
        } elseif ($line[0] !== '@') {
            $names || stop("$path is not ARFF: no @attribute comes before line $number");
            $rows[] = array_combine($names, read_cells("$path, line $number", $line, count($names), $numeric));
        }
    }
    return [$rows, array_values($numeric)];
}

/**
 * @param array<int, string> $numeric the numeric columns, by their positions
 * @return list<string|float|null> with null for a missing value
 */
function read_cells(string $place, string $line, int $width, array $numeric): array
{
    // ARFF has both kinds of quote.
    $quote = preg_match('/(^|,)\s*\'/', $line) ? "'" : '"';
    $cells = array_map(trim(...), str_getcsv($line, enclosure: $quote, escape: ''));
    count($cells) === $width || stop("$place has " . count($cells) . " columns, and there are $width attributes");
    $known = array_diff($cells, ['?', '']);
    $numbers = to_numbers($place, array_intersect_key($known, $numeric));
    return array_replace(array_fill(0, $width, null), $known, $numbers);
}

[, $path, $by] = count($argv) === 3 ? $argv : stop('Usage: groups.php TABLE COLUMN');
[$rows, $columns] = read_arff($path);
$labels = array_map(fn (mixed $label): string => (string) ($label ?? '?'), array_column($rows, $by));
$labels || stop("$path has no values in a column $by");
$columns || stop("$path has no numeric column");

// Groups are numbered from 0, and null loads as NaN.
$names = array_values(array_unique($labels));
$numbers = array_flip($names);
$groups = NDArray::from(array_map(fn (string $label): int => $numbers[$label], $labels));
$values = NDArray::from($rows, columns: $columns);

$means = $values->meanBy($groups, skipNan: true);
$statistics = [
    'missing' => $values->isnan()->sumBy($groups),
    'mean' => $means,
    'std' => (($values - $means[$groups]) ** 2)->meanBy($groups, skipNan: true)->sqrt(),
    'min' => $values->minBy($groups, skipNan: true),
    'median' => $values->medianBy($groups, skipNan: true),
    'max' => $values->maxBy($groups, skipNan: true),
];

foreach (NDArray::stack($statistics, axis: -1)->toArray() as $group => $table) {
    vprintf("\n%-20s" . str_repeat('%10s', count($statistics)) . "\n", [$names[$group], ...array_keys($statistics)]);
    foreach (array_combine($columns, $table) as $column => $line) {
        vprintf('%-20s%10d' . str_repeat('%10.2f', count($line) - 1) . "\n", [$column, ...$line]);
    }
}
