<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Index;

use OpenCL\DType;
use OpenCL\ML\Index\Blocks;
use OpenCL\ML\Index\Cache;
use OpenCL\ML\Index\Filter;
use OpenCL\ML\Index\Format;
use OpenCL\ML\Index\Records;
use OpenCL\ML\Index\Searcher;
use OpenCL\ML\Index\SegmentFiles;
use OpenCL\ML\Index\Segments;
use OpenCL\ML\Index\Selections;
use OpenCL\NDArray;
use RuntimeException;

/** Searches with segments joined as on a GPU, whatever the device. */
final class BlocksTest extends IndexTestCase
{
    /**
     * @testWith [1]
     *           [3]
     *           [8]
     */
    public function testSearchesFollowRandomChanges(int $joined): void
    {
        mt_srand(2);
        $index = $this->create(dimensions: 2048, segmentRows: 32);
        $values = [];
        for ($round = 0; $round < 40; $round++) {
            // The small changes touch few segments, and the repeated ones leave segments that never fill.
            $ids = (array) array_rand(range(0, 299), [150, 1, 1, 12][$round % 4]);
            foreach (range(0, $round % 4 === 3 ? 2 : 0) as $turn) {
                $new = array_map(fn (int $id): int => 1000 * mt_rand(-999, 999) + $id, $ids);
                $vectors = NDArray::from($new, DType::Float32)->expandDims(1)->pad([[0, 0], [0, 2047]]);
                $index->upsert($ids, $vectors, array_map(fn (int $id): array => ['group' => $id % 8], $ids));
            }
            $values = array_combine($ids, $new) + $values;
            $index->delete([$gone = mt_rand(0, 299)]);
            unset($values[$gone]);
            arsort($values);

            foreach ([8 => [], 7 => ['group' => ['!=' => 7]], 1 => ['group' => ['<' => 1]]] as $groups => $where) {
                $wanted = array_filter($values, fn (int $id): bool => $id % 8 < $groups, ARRAY_FILTER_USE_KEY);
                $this->assertSame(array_map(floatval(...), $wanted), $this->search($joined, $where));
            }
        }
    }

    public function testABlockThatChangesLoadsOnlyItsNewSegments(): void
    {
        $index = $this->create(dimensions: 1, segmentRows: 2);
        $index->upsert([1, 2, 3, 4, 5, 6], [[1], [2], [3], [4], [5], [6]]);
        $this->search(8);
        // With these files gone, only what the worker remembers can answer.
        unlink("$this->path.vectors/1.npy");
        unlink("$this->path.vectors/3.npy");
        $index->upsert([3, 4], [[30], [40]]);
        $this->assertSame([4 => 40.0, 3 => 30.0, 6 => 6.0, 5 => 5.0, 2 => 2.0, 1 => 1.0], $this->search(8));
    }

    public function testWhatASearchSawInAnUndoneTransactionIsForgotten(): void
    {
        $index = $this->create(dimensions: 1, segmentRows: 2);
        $index->upsert([1, 2, 3], [[1], [2], [3]], array_fill(0, 3, ['a' => 1]));
        $index->delete([2]);
        $ids = fn (): array => [
            array_column($index->search([1]), 'id'),
            array_column($index->search([1], where: ['a' => 1]), 'id'),
        ];
        $undone = function () use ($index, $ids): void {
            $index->upsert([3], [[0]]);
            $this->assertSame([[1, 3], [1]], $ids());
            throw new RuntimeException('undone');
        };
        $this->assertRefused(RuntimeException::class, 'undone', fn () => $index->transaction($undone));
        $this->assertSame([[3, 1], [3, 1]], $ids());
    }

    /** @return array<int, float> all scores by id, from a worker that has a cache of its own */
    private function search(int $joined, array $where = []): array
    {
        $format = Format::open($this->path, null, null);
        $files = new SegmentFiles($format);
        $segments = new Segments($format, $files);
        $records = new Records($format->database);
        $cache = new Cache("another worker's $this->path");
        $blocks = new Blocks($format, $files, $cache, $joined);
        $selections = new Selections($format->database, $segments, $records, $cache);
        $searcher = new Searcher($format, $segments, $records, $blocks, $selections);
        $hits = $searcher->search(NDArray::ones([$format->dimensions]), PHP_INT_MAX, new Filter($where));
        return array_column($hits, 'score', 'id');
    }
}
