<?php

// Reads the table that the NDArray examples work on.

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\NDArray;

/**
 * A CSV file of numbers, gzipped or not, whose last column is a label. The handwritten digits of Alpaydin and
 * Kaynak (UCI Machine Learning Repository) come so in scikit-learn, as sklearn/datasets/data/digits.csv.gz.
 */
function read_table(string $path): NDArray
{
    $text = is_file($path) ? file_get_contents("compress.zlib://$path") : stop("$path is not a file");
    $rows = [];
    foreach (preg_split('/\R/', preg_replace('/^\xEF\xBB\xBF/', '', $text)) as $number => $line) {
        $cells = trim($line) === '' ? [] : array_map('trim', str_getcsv($line, escape: ''));
        $width = count($rows[0] ?? $cells);
        if ($cells && ($width < 2 || count($cells) !== $width || $cells !== array_filter($cells, 'is_numeric'))) {
            stop(sprintf('%s, line %d: expected %d numbers with commas between', $path, $number + 1, max($width, 2)));
        }
        $cells && $rows[] = array_map('floatval', $cells);
    }
    return count($rows) >= 10 ? NDArray::from($rows) : stop("$path has fewer than 10 rows");
}

/** @return array{NDArray, NDArray} the features and the labels */
function split_table(NDArray $table): array
{
    return [$table[':, :-1'], $table[':, -1']->astype(DType::Int64)];
}

function stop(string $message): never
{
    echo "$message\n";
    exit(1);
}
