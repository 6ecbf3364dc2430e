<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Index;

use OpenCL\DType;
use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;
use RuntimeException;
use stdClass;
use TypeError;
use ValueError;

final class RecordsTest extends IndexTestCase
{
    public function testIdsAndMetadataComeBackAsGiven(): void
    {
        $ids = [7, '8', '007', '', "a\0b", "a\0c", "\xff", "'); DROP TABLE records; --", PHP_INT_MIN];
        $metadata = ['price' => 2.0, 'name' => "ü\0", 'nested' => ['a' => [1, null]], 5 => true];
        $vectors = array_map(fn (int $row): array => [-$row, 0], array_keys($ids));
        $this->create()->upsert($ids, $vectors, array_fill(0, count($ids), $metadata));

        $hits = VectorIndex::open($this->path)->search([1, 0]);
        $this->assertSame($ids, array_column($hits, 'id'));
        $this->assertSame($metadata, $hits[0]->metadata);
    }

    public function testUpsertReplacesAndDeleteSkipsWhatIsNotThere(): void
    {
        $index = $this->create();
        $index->upsert([1, 2, 3], [[1, 0], [2, 0], [3, 0]], [['a' => 1], ['a' => 2], ['a' => 3]]);
        $index->upsert(['1'], [[9, 0]]);
        $index->delete(['2', 2, 99]);
        $index->upsert([], []);

        $this->assertCount(2, $index);
        $this->assertSame(['1', 3], array_column($index->search([1, 0]), 'id'));
        $this->assertSame([3 => ['a' => 3], 1 => []], $index->get([3, 2, 1]));
        $this->assertSame([], $index->ids(['a' => [1, 2]]));
    }

    public function testAttributesAreReplacedAsAWhole(): void
    {
        $index = $this->create();
        $this->assertSame([], $index->attributes());
        $index->setAttributes(['old' => 1]);
        $index->setAttributes(['model' => 'small']);
        $this->assertSame(['model' => 'small'], VectorIndex::open($this->path)->attributes());
    }

    public function testOthersSeeATransactionOnlyWhenItEnds(): void
    {
        $other = $this->create();
        $other->upsert([1], [[1, 0]]);
        $result = VectorIndex::open($this->path)->transaction(function (VectorIndex $index) use ($other): string {
            $index->delete([1]);
            $index->upsert([2], [[2, 0]]);
            $this->assertSame([2], array_column($index->search([1, 0]), 'id'));
            $this->assertSame([1], array_column($other->search([1, 0]), 'id'));
            return 'done';
        });
        $this->assertSame('done', $result);
        $this->assertSame([2], array_column($other->search([1, 0]), 'id'));
    }

    public function testATransactionThatThrowsLeavesNothing(): void
    {
        // Segments of this size are mapped.
        $index = $this->create(dimensions: 4096);
        $index->upsert([0], NDArray::ones([1, 4096]));
        $query = NDArray::ones([4096]) / 4096;
        $bytes = $this->bytesOfVectors();
        $work = function () use ($index, $query): void {
            $index->upsert(range(0, 19), NDArray::full([20, 4096], 5.0));
            $index->setAttributes(['a' => 1]);
            $this->assertSame(5.0, $index->search($query)[0]->score);
            throw new RuntimeException('stop');
        };
        $this->assertRefused(RuntimeException::class, 'stop', fn () => $index->transaction($work));

        $this->assertSame([[0], [], $bytes], [$index->ids(), $index->attributes(), $this->bytesOfVectors()]);
        $index->upsert(range(1, 19), NDArray::full([19, 4096], 2.0));
        $this->assertSame([...array_fill(0, 19, 2.0), 1.0], array_column($index->search($query, 99), 'score'));
    }

    public function testAnInnerTransactionIsUndoneAlone(): void
    {
        $index = $this->create();
        $inner = function () use ($index): void {
            $index->upsert(range(1, 20), NDArray::ones([20, 2]));
            throw new RuntimeException('stop');
        };
        $index->transaction(function () use ($index, $inner): void {
            $index->upsert([1], [[3, 0]]);
            $this->assertRefused(RuntimeException::class, 'stop', fn () => $index->transaction($inner));
            $index->upsert([2], [[2, 0]]);
        });
        $this->assertSame([1 => 3.0, 2 => 2.0], array_column($index->search([1, 0]), 'score', 'id'));
    }

    /** @dataProvider badUpserts */
    public function testABadUpsertChangesNothing(string $class, string $message, array $arguments): void
    {
        $index = $this->create();
        $index->upsert([1], [[3, 4]], [['a' => 1]]);
        $this->assertRefused($class, $message, fn () => $index->upsert(...$arguments));
        $this->assertSame([1 => 3.0], array_column($index->search([1, 0], where: ['a' => 1]), 'score', 'id'));
        $this->assertCount(1, $index);
    }

    public static function badUpserts(): iterable
    {
        $two = [[1, 0], [0, 1]];
        yield [ValueError::class, 'the shape [1, 2], [1, 3] given', [[1], [[1, 2, 3]]]];
        yield [ValueError::class, 'the shape [1, 2], [2, 2] given', [[1], $two]];
        yield [ValueError::class, 'the shape [1, 2], [0, 2] given', [[1], []]];
        yield [ValueError::class, '$vectors must be numbers', [[1, 2], [[1, 2], [1]]]];
        yield [ValueError::class, 'for the id "b"', [[1, 'b'], [[1, 0], [NAN, 0]]]];
        yield [ValueError::class, 'for the id "1"', [[1], NDArray::from([[1e300, 0]])]];
        yield [TypeError::class, 'must be real', [[1], NDArray::ones([1, 2], DType::Complex64)]];
        yield [ValueError::class, '"1" given 2 times', [[1, '1'], $two]];
        yield [TypeError::class, '$ids[1] must be of type int|string, float given', [[1, 2.5], $two]];
        yield [ValueError::class, 'each of the 2 ids, 1 given', [[1, 2], $two, [[]]]];
        yield [ValueError::class, 'an array with keys given', [[1, 2], $two, [1 => [], 2 => []]]];
        yield [TypeError::class, '$metadata[1] must be of type array', [[1, 2], $two, [[], 'text']]];
        yield [TypeError::class, 'stdClass given for "a"', [[1, 2], $two, [[], ['a' => new stdClass()]]]];
        yield [ValueError::class, '$metadata[1] cannot be stored', [[1, 2], $two, [[], ['a' => "\xff"]]]];
        yield [ValueError::class, '$metadata[1] cannot be stored', [[1, 2], $two, [[], ['a' => NAN]]]];
    }
}
