<?php

// Finds the rows most like a given one, by cosine similarity. The table stays on the device between requests:
//   TABLE=digits.csv.gz php -S localhost:8000 nearest.php, then fetch /?row=42
// From the command line: nearest.php TABLE [ROW]

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\NDArray;

require __DIR__ . '/lib/table.php';

[$path, $row] = PHP_SAPI === 'cli' ? [$argv[1] ?? '', $argv[2] ?? 0] : [(string) getenv('TABLE'), $_GET['row'] ?? 0];
is_file($path) || stop('Usage: nearest.php TABLE [ROW]');

// A changed file gets a new key.
$loaded = false;
$table = Context::default()->remember("$path@" . filemtime($path), function () use ($path, &$loaded): NDArray {
    $loaded = true;
    $table = read_table($path);
    return $table->with(':, :-1', $table[':, :-1']->normalize());
});
[$directions, $labels] = split_table($table);

$row = filter_var($row, FILTER_VALIDATE_INT, ['options' => ['min_range' => 0, 'max_range' => count($table) - 1]]);
$row !== false || stop('The row must be between 0 and ' . count($table) - 1);
[$scores, $rows] = $directions->matmul($directions[$row])->topk(5);

echo json_encode([
    'loaded_now' => $loaded,
    'rows' => $rows->toArray(),
    'labels' => $labels->take($rows)->toArray(),
    'scores' => array_map(fn (float $score): float => round($score, 4), $scores->toArray()),
]), "\n";
