<?php

// A table of 10^6 rows and 50 columns from SQLite, under a small memory_limit, beside just fetching its rows.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\NDArray;

require __DIR__ . '/lib/measure.php';

const ROWS = 1_000_000;

// With no name, SQLite keeps the table in a temporary file.
$database = new PDO('sqlite:');
$cell = fn (int $column): string => ($column % 2 ? 'i' : 'i * 0.5') . " + $column AS c$column";
$database->exec('CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT ' . ROWS . ')
    SELECT ' . implode(', ', array_map($cell, range(0, 49))) . ' FROM n');
ini_set('memory_limit', '32M');

foreach (['the default mode' => PDO::FETCH_BOTH, '`FETCH_NUM`' => PDO::FETCH_NUM] as $name => $mode) {
    $times = medians([
        'array' => fn () => timed(function () use ($database, $mode): NDArray {
            $table = NDArray::from($database->query('SELECT * FROM t', $mode))->eval();
            Context::default()->finish();
            return $table;
        }, fn (NDArray $table): bool => (float) $table['-1, -1'] === ROWS + 48.0),
        'fetch' => fn () => timed(function () use ($database, $mode): void {
            foreach ($database->query('SELECT * FROM t', $mode) as $row) {
                continue;
            }
        }),
    ], repeats: 5, warmUps: 0);
    row_time_ratio("10^6 x 50 from PDO in $name", $times['array'], 'only fetching', $times['fetch']);
}
