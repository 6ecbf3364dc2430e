<?php

// A process for the tests: writer.php JOB PATH [ARGUMENT]

declare(strict_types=1);

use OpenCL\ML\Index\IndexException;
use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;

require __DIR__ . '/../../autoload.php';

/** Replaces a writer's 20 records. Their vectors and their metadata all tell the round. */
function write_round(VectorIndex $index, string $writer, int $round, int $padding = 0): void
{
    $ids = array_map(fn (int $number): string => "$writer$number", range(1, 20));
    $metadata = ['writer' => $writer, 'round' => $round, 'padding' => str_repeat('x', $padding)];
    $index->upsert($ids, NDArray::full([20, $index->dimensions], $round), array_fill(0, 20, $metadata));
}

/** Lets no file grow past 200 KB, so that writes fail as they do on a full disk. */
function limit_files(): void
{
    pcntl_signal(SIGXFSZ, SIG_IGN);
    posix_setrlimit(POSIX_RLIMIT_FSIZE, 200_000, 200_000);
}

[, $job, $path, $argument] = $argv + [3 => ''];
$index = VectorIndex::open($path, 4096, 'dot');
try {
    if ($job === 'rounds') {
        foreach (range(1, 15) as $round) {
            write_round($index, $argument, $round);
        }
    } elseif ($job === 'forever') {
        for ($round = 1;; $round++) {
            write_round($index, 'a', $round);
            echo "$round\n";
        }
    } elseif ($job === 'hang') {
        $index->transaction(function () use ($index): void {
            write_round($index, 'a', 99, padding: 200_000);
            echo "written\n";
            sleep(60);
        });
    } elseif ($job === 'fatal') {
        $index->transaction(function () use ($index): void {
            write_round($index, 'a', 99);
            ini_set('display_errors', '1');
            ini_set('memory_limit', '16M');
            echo str_repeat('x', 32 << 20);
        });
    } elseif ($job === 'full') {
        limit_files();
        write_round($index, 'a', 99, padding: (int) $argument);
    } elseif ($job === 'full, and carry on') {
        limit_files();
        $index->transaction(function () use ($index): void {
            $index->delete(['a1']);
            try {
                write_round($index, 'a', 99, padding: 200_000);
            } catch (IndexException) {
                $index->delete(['a2']);
            }
        });
    }
} catch (IndexException $error) {
    echo $error->getMessage();
}
