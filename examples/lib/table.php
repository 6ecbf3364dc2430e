<?php

// Reads the table that the NDArray examples work on.

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\NDArray;

/**
 * A table of numbers whose last column is a label. The handwritten digits of Alpaydin and Kaynak (UCI Machine Learning
 * Repository) come so in scikit-learn, as sklearn/datasets/data/digits.csv.gz.
 */
function read_table(string $path): NDArray
{
    $table = read_numbers($path);
    (count($table) >= 10 && $table->shape[1] >= 2) || stop("$path needs 10 lines of 2 numbers or more");
    $labels = $table[':, -1'];
    $labels->equals($labels->round()) || stop("$path needs a whole number, the label, at the end of each line");
    return $table;
}

/** @return array{NDArray, NDArray} the features and the labels */
function split_table(NDArray $table): array
{
    return [$table[':, :-1'], $table[':, -1']->astype(DType::Int64)];
}

/** A CSV file of numbers, gzipped or not. Titles and a header may come first. */
function read_numbers(string $path): NDArray
{
    return NDArray::from(table_rows($path));
}

/** @return Generator<list<float>> one row at a time, so that a table may be larger than PHP's memory */
function table_rows(string $path): Generator
{
    $lines = filled_lines($path);
    [$separator, $width, $modelLine] = skip_headings($path, $lines);
    for (; $lines->valid(); $lines->next()) {
        $place = "$path, line {$lines->key()}";
        $cells = split_cells($lines->current(), $separator);
        if (count($cells) < $width || filled_width($cells) > $width) {
            stop("$place has " . filled_width($cells) . " columns, and line $modelLine has $width");
        }
        yield to_numbers($place, array_slice($cells, 0, $width));
    }
}

/**
 * Moves on to the first line of numbers, which shows the separator.
 *
 * @param Generator<int, string> $lines
 * @return array{string, int, int} the separator, how many columns there are, and the line that shows how many
 */
function skip_headings(string $path, Generator $lines): array
{
    // By their width, the first lines that mix numbers with text. A title may do so, but so does a damaged row.
    $mixed = [];
    [$headerLine, $header] = [0, ''];
    for (; $lines->valid(); $lines->next()) {
        $separator = separator_of($lines->current());
        $cells = split_cells($lines->current(), $separator);
        if (is_all_numbers($cells)) {
            break;
        }
        if (preg_grep('/^[-+]?[\d.,]*\d$/', $cells)) {
            $mixed[filled_width($cells)] ??= [$lines->key(), $cells];
        }
        [$headerLine, $header] = [$lines->key(), $lines->current()];
    }
    ($lines->valid() || $mixed) || stop("$path has no line of numbers");

    // A mixed line that is as wide as the table is a row, and to_numbers() names its fault.
    $filled = $lines->valid() ? filled_width($cells) : max(array_keys($mixed));
    if (isset($mixed[$filled])) {
        to_numbers("$path, line {$mixed[$filled][0]}", $mixed[$filled][1]);
    }

    // Only a header can tell a spare separator at the end of a row from an empty last cell.
    $named = $separator === ' ' ? 0 : filled_width(split_cells($header, $separator));
    return $named >= $filled ? [$separator, $named, $headerLine] : [$separator, count($cells), $lines->key()];
}

/** @return Generator<int, string> the lines that hold more than separators, by their numbers */
function filled_lines(string $path): Generator
{
    is_file($path) || stop("$path is not a file");
    $file = @fopen("compress.zlib://$path", 'r') ?: stop("Cannot read $path");
    for ($number = 1; ($text = fgets($file)) !== false;) {
        str_contains($text, "\0") && stop("$path is not UTF-8 text. Save it as that");
        foreach (explode("\r", rtrim(str_replace("\u{FEFF}", '', $text), "\r\n")) as $line) {
            if (trim($line, " \t,;\"") !== '') {
                yield $number => $line;
            }
            $number++;
        }
    }
}

function separator_of(string $line): string
{
    foreach (["\t", ';', '|', ','] as $separator) {
        if (str_contains($line, $separator)) {
            return $separator;
        }
    }
    return ' ';
}

/** @return list<string> */
function split_cells(string $line, string $separator): array
{
    // Spaces line columns up, so many count as one.
    $line = $separator === ' ' ? preg_replace('/ +/', ' ', trim($line)) : $line;
    return array_map(fn (?string $cell): string => trim((string) $cell), str_getcsv($line, $separator, escape: ''));
}

/** @param list<string> $cells */
function filled_width(array $cells): int
{
    return (array_key_last(array_diff($cells, [''])) ?? -1) + 1;
}

/** @param list<string> $cells of which the empty ones do not count */
function is_all_numbers(array $cells): bool
{
    $filled = array_diff($cells, ['']);
    return array_filter($filled, is_numeric(...)) === $filled;
}

/**
 * @param array<int, string> $cells by their columns, from 0
 * @return array<int, float>
 */
function to_numbers(string $place, array $cells): array
{
    foreach ($cells as $column => $cell) {
        is_numeric($cell) || stop("$place, column " . ($column + 1) . match (true) {
            $cell === '' => ' is empty',
            preg_match('/^[-+]?\d[\d.]*,[\d,.]+$/', $cell) === 1 => ": \"$cell\" has a comma. Write numbers as 1234.5",
            default => ": \"$cell\" is not a number",
        });
    }
    return array_map(floatval(...), $cells);
}

function stop(string $message): never
{
    echo "$message\n";
    exit(1);
}
