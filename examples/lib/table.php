<?php

// Reads the table that the NDArray examples work on.

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\NDArray;

/**
 * The lines of a table that hold anything, by their numbers, without a header. The first line shows the separator.
 *
 * @param resource $file
 * @return Generator<string, list<string>>
 */
function table_rows($file): Generator
{
    for ($number = 0, $separator = null; ($text = fgets($file)) !== false;) {
        foreach (explode("\r", rtrim(str_replace("\u{FEFF}", '', $text), "\r\n")) as $line) {
            [$number, $line, $isFirst] = [$number + 1, rtrim($line, " \t,;"), $separator === null];
            if (trim($line, " \t,;\"") === '') {
                continue;
            }
            $separator ??= str_contains($line, "\t") ? "\t" : (str_contains($line, ';') ? ';' : ',');
            $cells = str_getcsv($line, $separator, escape: '');
            if (!$isFirst || array_filter($cells, is_numeric(...))) {
                yield "line $number" => $cells;
            }
        }
    }
}

/**
 * A CSV file of numbers, gzipped or not, whose last column is a label. The handwritten digits of Alpaydin and
 * Kaynak (UCI Machine Learning Repository) come so in scikit-learn, as sklearn/datasets/data/digits.csv.gz.
 */
function read_table(string $path): NDArray
{
    $file = is_file($path) ? fopen("compress.zlib://$path", 'r') : stop("$path is not a file");
    try {
        $table = NDArray::from(table_rows($file), DType::Float32);
    } catch (TypeError | ValueError $error) {
        stop($path . strstr($error->getMessage(), ' [') . '. Columns count from 0. Save the table as UTF-8 text, with '
            . 'at most one header line, a point in decimals, and commas, semicolons or tabs between the numbers.');
    }
    return count($table) >= 10 && $table->shape[1] >= 2 ? $table : stop("$path needs 10 lines of 2 numbers or more");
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
