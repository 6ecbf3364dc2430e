<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Index;

use OpenCL\ML\Index\IndexException;
use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;
use ValueError;

final class FilesTest extends IndexTestCase
{
    public function testAnIndexKeepsItsSettings(): void
    {
        touch($this->path);
        VectorIndex::open($this->path, 3, 'dot');
        $index = VectorIndex::open($this->path);
        $this->assertSame([3, 'dot'], [$index->dimensions, $index->metric]);
        $this->assertSame('cosine', VectorIndex::open("$this->folder/other", 3)->metric);
        $this->assertRefused(ValueError::class, 'must be 3', fn () => VectorIndex::open($this->path, 4));
        $this->assertRefused(ValueError::class, 'must be "dot"', fn () => VectorIndex::open($this->path, 3, 'cosine'));
    }

    public function testARefusedOpenMakesNoFile(): void
    {
        $open = fn (mixed ...$arguments): callable => fn () => VectorIndex::open(...$arguments);
        $this->assertRefused(IndexException::class, 'There is no index', $open($this->path));
        $this->assertRefused(IndexException::class, 'folder does not exist', $open("$this->path/index", 2));
        $this->assertRefused(IndexException::class, 'not a vector index', $open($this->folder, 2));
        $this->assertRefused(ValueError::class, '0 given', $open($this->path, 0));
        $this->assertRefused(ValueError::class, '"l2" given', $open($this->path, 2, 'l2'));
        $this->assertRefused(ValueError::class, 'the name of a file', $open('', 2));
        $this->assertSame([], glob("$this->folder/*"));
    }

    public function testOtherFilesAreRefusedAndStayAsTheyAre(): void
    {
        $this->sql('CREATE TABLE orders (id)');
        NDArray::saveAll("$this->folder/old.safetensors", ['vectors' => NDArray::ones([100, 4])]);
        file_put_contents("$this->folder/byte", 'x');
        $files = glob("$this->folder/*");
        $hashes = array_map(md5_file(...), $files);
        foreach ($files as $file) {
            $this->assertRefused(IndexException::class, 'is not a vector index', fn () => VectorIndex::open($file));
            $this->assertRefused(IndexException::class, 'is not a vector index', fn () => VectorIndex::open($file, 4));
        }
        $this->assertSame($hashes, array_map(md5_file(...), glob("$this->folder/*")));
    }

    public function testALaterFormatIsRefused(): void
    {
        $this->create();
        $this->sql('PRAGMA user_version = 2');
        $this->assertRefused(IndexException::class, 'has format 2', fn () => VectorIndex::open($this->path));
    }

    public function testLostVectorsAreReported(): void
    {
        $index = $this->create();
        $index->upsert([1, 2], [[1, 0], [0, 1]]);
        ftruncate(fopen("$this->path.vectors/1.npy", 'r+'), 130);
        $this->assertRefused(IndexException::class, 'is damaged', fn () => $index->search([1, 0]));
        $this->assertRefused(IndexException::class, 'is damaged', fn () => $index->upsert([3], [[1, 1]]));
        unlink("$this->path.vectors/1.npy");
        $this->assertRefused(IndexException::class, '1.npy is missing', fn () => $index->search([1, 0]));
    }

    public function testVectorsGetThePermissionsOfTheDatabase(): void
    {
        $index = $this->create();
        chmod($this->path, 0660);
        $index->upsert([1], [[1, 0]]);
        clearstatcache();
        $this->assertSame(0770, fileperms("$this->path.vectors") & 0777);
        $this->assertSame(0660, fileperms("$this->path.vectors/1.npy") & 0777);
    }

    public function testSpaceComesBack(): void
    {
        $index = $this->create(dimensions: 256, segmentRows: 300);
        $vectors = NDArray::normal([1000, 256], seed: 1);
        $index->upsert(range(0, 999), $vectors, array_fill(0, 1000, ['text' => str_repeat('x', 1000)]));
        $index->search($vectors[0]);
        $full = $this->bytesOfVectors();

        $index->delete(array_filter(range(0, 999), fn (int $id): bool => $id % 10 !== 0));
        $this->assertLessThan(0.11 * $full, $this->bytesOfVectors());
        $this->assertSame(990, $index->search($vectors[990])[0]->id);
        if (is_readable('/proc/self/maps')) {
            $this->assertStringNotContainsString("$this->path.vectors", file_get_contents('/proc/self/maps'));
        }

        $index->delete($index->ids());
        unset($index);
        $this->assertSame(0, $this->bytesOfVectors());
        $this->assertLessThan(50_000, filesize($this->path));
    }

    public function testSingleChangesWriteLittleAndLeaveLittleWaste(): void
    {
        if (!is_readable('/proc/self/io')) {
            $this->markTestSkipped('The system does not count written bytes');
        }
        $written = fn (): int => sscanf(file_get_contents('/proc/self/io'), "rchar: %d\nwchar: %d")[1];
        $index = $this->create(dimensions: 4096, segmentRows: 128);
        $vectors = NDArray::normal([256, 4096], seed: 1)->eval();
        $index->upsert(range(0, 255), $vectors);
        $full = $this->bytesOfVectors();
        for ($turn = 0; $turn < 256; $turn++) {
            $id = $turn * 77 % 256;
            $before = $written();
            $index->upsert([$id], [$vectors[$id]], [['turn' => $turn]]);
            $this->assertLessThan(1_000_000, $written() - $before);
        }
        $this->assertLessThan(1.6 * $full, $this->bytesOfVectors());
    }
}
