<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Index;

use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;

/** Runs writer.php beside the test, which checks that it never sees a part of an upsert. */
final class ProcessesTest extends IndexTestCase
{
    private const DIMENSIONS = 4096;

    public function testSeveralProcessesMakeOneIndex(): void
    {
        foreach (['a', 'b', 'c'] as $writer) {
            $this->start('rounds', $writer);
        }
        $this->assertSame('', $this->finish());
        $this->assertSame(['a' => 15, 'b' => 15, 'c' => 15], $this->rounds());
    }

    public function testSearchesSeeWholeUpsertsWhileOthersWrite(): void
    {
        $this->create(self::DIMENSIONS, segmentRows: 16);
        $first = $this->start('rounds', 'a');
        $second = $this->start('rounds', 'b');
        stream_set_blocking($first, false);
        stream_set_blocking($second, false);
        while (!feof($first) || !feof($second)) {
            $this->assertSame('', fread($first, 1000) . fread($second, 1000));
            $this->rounds();
        }
        $this->assertSame(['a' => 15, 'b' => 15], $this->rounds());
    }

    public function testAnUpsertIsWholeOrAbsentAfterAKill(): void
    {
        $index = $this->create(self::DIMENSIONS, segmentRows: 16);
        for ($turn = 0; $turn < 8; $turn++) {
            $output = $this->start('forever');
            $this->assertSame("1\n", fgets($output));
            usleep(1700 * $turn);
            $confirmed = 1 + substr_count($this->kill(), "\n");
            $this->assertContains($this->rounds()['a'], [$confirmed, $confirmed + 1]);
        }
        $index->delete($index->ids());
        $this->assertSame(0, $this->bytesOfVectors());
        $this->assertSame([['ok']], $this->sql('PRAGMA integrity_check'));
    }

    public function testWhatAKilledTransactionWroteIsDeleted(): void
    {
        $index = $this->filled(segmentRows: 16);
        $bytes = $this->bytesOfVectors();
        $this->assertSame("written\n", fgets($this->start('hang')));
        $this->assertSame(['a' => 15], $this->rounds());
        $this->kill();
        $this->assertGreaterThan($bytes, $this->bytesOfVectors());

        $index->delete([]);
        $this->assertSame($bytes, $this->bytesOfVectors());
        $this->assertSame(['a' => 15], $this->rounds());
    }

    /**
     * @requires extension pcntl
     * @requires extension posix
     * @testWith ["full", 64, "0", "Cannot write"]
     *           ["full", 8, "20000", "Cannot use the index"]
     *           ["full, and carry on", 8, "", "An earlier failure has undone this transaction"]
     */
    public function testAFullDiskChangesNothing(string $job, int $segmentRows, string $padding, string $message): void
    {
        $this->filled($segmentRows);
        $this->start($job, $padding);
        $this->assertStringStartsWith($message, $this->finish());
        $this->assertSame(['a' => 15], $this->rounds());

        $this->start('rounds', 'b');
        $this->assertSame('', $this->finish());
        $this->assertSame(['a' => 15, 'b' => 15], $this->rounds());
    }

    public function testOpeningAgainKeepsTheLocksOfAnOpenIndex(): void
    {
        $index = $this->filled(segmentRows: 16);
        VectorIndex::open($this->path);
        // A program that finds no lock on the database deletes its log.
        $code = '(new PDO("sqlite:$argv[1]"))->query("SELECT * FROM settings");';
        $this->assertSame(0, proc_close(proc_open([PHP_BINARY, '-r', $code, $this->path], [], $pipes)));
        $this->assertFileExists("$this->path-wal");
        $this->assertCount(20, $index);
    }

    private function filled(int $segmentRows): VectorIndex
    {
        $index = $this->create(self::DIMENSIONS, segmentRows: $segmentRows);
        $ids = array_map(fn (int $number): string => "a$number", range(1, 20));
        $metadata = array_fill(0, 20, ['writer' => 'a', 'round' => 15]);
        $index->upsert($ids, NDArray::full([20, self::DIMENSIONS], 15), $metadata);
        return $index;
    }

    /** @return array<string, int> the round of each writer, after a check that all its records are of that round */
    private function rounds(): array
    {
        $query = NDArray::ones([self::DIMENSIONS]) / self::DIMENSIONS;
        $seen = [];
        foreach (VectorIndex::open($this->path)->search($query, 1000) as $hit) {
            $seen[$hit->metadata['writer']][] = [$hit->metadata['round'], $hit->score];
        }
        ksort($seen);
        $rounds = array_map(fn (array $records): int => $records[0][0], $seen);
        $whole = array_map(fn (int $round): array => array_fill(0, 20, [$round, (float) $round]), $rounds);
        $this->assertSame($whole, $seen);
        return $rounds;
    }
}
