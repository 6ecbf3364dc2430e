<?php

// Prints the passages of an index that are nearest in meaning to a question.

declare(strict_types=1);

use Search\SearchIndex;

require __DIR__ . '/../lib/command.php';
require __DIR__ . '/SearchIndex.php';

$argc >= 3 || throw new RuntimeException('Usage: ask.php INDEX QUESTION');

foreach (SearchIndex::open($argv[1])->search(implode(' ', array_slice($argv, 2))) as [$score, $passage]) {
    $hit = sprintf("%.3f  %s:%d\n%s", $score, $passage->file, $passage->line, $passage->text);
    // A file's control characters must not reach the terminal.
    echo preg_replace(['/[^\P{Cc}\t\n]/u', '/\n(?=.)/'], ['', "\n    "], $hit), "\n\n";
}
