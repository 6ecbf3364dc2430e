<?php

// VectorIndex with 10⁶ vectors of 384 numbers, beside the bare product and topk(). It needs 5 GB of memory, and 4 GB
// in the temporary folder.

declare(strict_types=1);

use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/../packages/ml/autoload.php';

const RECORDS = 1_000_000;
const DIMENSIONS = 384;
const BATCH = 20_000;

/** What this process has handed to the system for writing, on Linux. */
function bytes_written(): int
{
    preg_match('/wchar: (\d+)/', file_get_contents('/proc/self/io'), $match);
    return (int) $match[1];
}

/** @return array<string, int> */
function metadata_of(int $id): array
{
    return ['shop' => $id % 10, 'price' => $id * 7919 % 1000];
}

function fill(string $path, NDArray $vectors): void
{
    $index = VectorIndex::open($path, DIMENSIONS);
    for ($start = 0; $start < RECORDS; $start += BATCH) {
        $ids = range($start, $start + BATCH - 1);
        $index->upsert($ids, $vectors["$start:" . ($start + BATCH)], array_map(metadata_of(...), $ids));
    }
}

function measure(string $path): void
{
    $vectors = NDArray::normal([RECORDS, DIMENSIONS], seed: 1)->normalize()->eval();
    $query = $vectors[30]->eval();
    row('fill the index', show_time(timed(fn () => fill($path, $vectors))), '', '');

    // Each search opens the index anew, as a web request does. Only what remember() keeps is left from the one before.
    $search = fn (array $where): float => timed(
        fn (): array => VectorIndex::open($path)->search($query, 10, $where),
        fn (array $hits): bool => count($hits) === 10 && ($where !== [] || $hits[0]->id === 30),
    );
    $replace = fn (int $id) => VectorIndex::open($path)->upsert([$id], [$vectors[$id]], [metadata_of($id)]);
    $bare = fn (): array => $vectors->matmul($query)->topk(10)[1]->toArray();
    $vectors->save("$path.npy");
    $mapped = NDArray::load("$path.npy", map: true);
    $bareMapped = fn (): array => $mapped->matmul($query)->topk(10)[1]->toArray();
    $afterChange = fn (array $where): Closure => function () use ($replace, $search, $where): float {
        $replace(random_int(0, RECORDS - 1));
        return $search($where);
    };
    $compare = function (array $searches) use ($bare, $bareMapped): void {
        $peers = ['bare' => fn (): float => timed($bare), 'mapped' => fn (): float => timed($bareMapped)];
        $time = medians($peers + $searches, 11);
        foreach (array_keys($searches) as $label) {
            row(
                $label,
                show_time($time[$label]),
                sprintf('product and `topk()` %s, mapped %s', show_time($time['bare']), show_time($time['mapped'])),
                sprintf('%.2f × and %.2f × the time', $time[$label] / $time['bare'], $time[$label] / $time['mapped']),
            );
        }
    };
    settle_on_device($bare);
    settle_on_device($bareMapped);
    settle_on_device(fn (): float => $search([]));
    settle_on_device(fn (): float => $search(['shop' => 0]));
    $compare([
        'open and search' => fn (): float => $search([]),
        'with a filter that keeps a tenth' => fn (): float => $search(['shop' => 0]),
    ]);
    $open = VectorIndex::open($path);
    $compare([
        'search an index that is open' => fn (): float => timed(fn (): array => $open->search($query)),
        'the same with that filter' => fn (): float => timed(fn (): array => $open->search($query, 10, ['shop' => 0])),
    ]);
    unset($open);
    $compare([
        'with a range not seen before, which keeps a tenth' => function () use ($search): float {
            $least = random_int(0, 900);
            return $search(['price' => ['>=' => $least, '<' => $least + 100]]);
        },
    ]);

    $bytes = [];
    for ($turn = 0; $turn < 300; $turn++) {
        $before = bytes_written();
        $replace(random_int(0, RECORDS - 1));
        $bytes[] = bytes_written() - $before;
    }
    row('written to replace one record, the most of 300', sprintf('%d KB', max($bytes) / 1000), '', '');
    $compare([
        'open and search, right after a change' => $afterChange([]),
        'the same with a filter that keeps a tenth' => $afterChange(['shop' => 0]),
    ]);
}

mkdir($folder = sys_get_temp_dir() . '/opencl-index-' . bin2hex(random_bytes(6)), 0700);
try {
    measure("$folder/index");
} finally {
    proc_close(proc_open(['rm', '-r', $folder], [], $pipes));
}
