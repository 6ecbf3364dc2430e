<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Index;

use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;
use TypeError;
use ValueError;

final class SearchTest extends IndexTestCase
{
    /**
     * @testWith ["cosine"]
     *           ["dot"]
     *           ["euclidean"]
     */
    public function testSearchesAgreeWithPlainPhpThroughRandomChanges(string $metric): void
    {
        mt_srand(1);
        $index = $this->create(3, $metric, segmentRows: 16);
        $vector = fn (): array => [mt_rand(-999, 999) / 100, mt_rand(-999, 999) / 100, mt_rand(1, 999) / 100];
        $someIds = fn (int $count): array => array_rand(range(0, 99), $count);
        $records = [];
        for ($round = 0; $round < 25; $round++) {
            $ids = $someIds(mt_rand(2, 30));
            $vectors = array_map($vector, $ids);
            $groups = array_map(fn (): array => ['group' => mt_rand(0, 7)], $ids);
            $index->upsert($ids, $vectors, $groups);
            $records = array_combine($ids, array_map(null, $vectors, array_column($groups, 'group'))) + $records;
            $index->delete($gone = $someIds(10));
            $records = array_diff_key($records, array_flip($gone));

            foreach ([7, 5, 0] as $most) {
                $query = $vector();
                $matches = array_filter($records, fn (array $record): bool => $record[1] <= $most);
                $scores = array_map(fn (array $record): float => self::score($metric, $record[0], $query), $matches);
                $metric === 'euclidean' ? asort($scores) : arsort($scores);
                $wanted = array_slice($scores, 0, 12, preserve_keys: true);
                $hits = $index->search($query, 12, $most === 7 ? [] : ['group' => ['<=' => $most]]);
                $this->assertSame(array_keys($wanted), array_column($hits, 'id'));
                $this->assertEqualsWithDelta(array_values($wanted), array_column($hits, 'score'), 1e-4);
            }
            $this->assertCount(count($records), $index);
        }
    }

    public function testAnEmptyIndexAndAKOfZeroGiveNothing(): void
    {
        $index = $this->create(metric: 'cosine');
        $this->assertSame([[], []], [$index->search([1, 0]), $index->search([1, 0], where: ['a' => 1])]);
        $index->upsert([1], [[0, 0]]);
        $this->assertSame([], $index->search([1, 0], 0));
        $this->assertSame(0.0, $index->search([1, 0], PHP_INT_MAX)[0]->score);
    }

    /** @dataProvider filters */
    public function testFilters(array $where, string $wanted): void
    {
        $long = str_repeat('x', 200);
        $records = [
            'a' => ['v' => 7, 'tags' => ['red', 'red', 'blue'], 'text' => "{$long}a"],
            'b' => ['v' => 7.0, 'tags' => ['blue'], 'text' => "{$long}b"],
            'c' => ['v' => '7', "k' OR 1 --" => "v' OR 1 --"],
            'd' => ['v' => 0.1 + 0.2, 3 => 'three'],
            'e' => ['v' => true],
            'f' => ['v' => null],
            'g' => ['v' => 'true', 'big' => PHP_INT_MAX],
            'h' => ['v' => ['inner' => 7], 'big' => PHP_INT_MAX - 1],
        ];
        $index = $this->create(segmentRows: 3);
        $index->upsert(array_keys($records), NDArray::arange(16)->reshape([8, 2]), array_values($records));

        $this->assertSame($wanted, implode(array_column($index->search([-1, 0], where: $where), 'id')));
        $this->assertEqualsCanonicalizing(preg_split('//', $wanted, flags: PREG_SPLIT_NO_EMPTY), $index->ids($where));
        $index->delete(array_keys($records));
        $this->assertSame([[0]], $this->sql('SELECT count(*) FROM fields'));
    }

    public static function filters(): iterable
    {
        yield 'a number' => [['v' => 7], 'ab'];
        yield 'a float' => [['v' => 7.0], 'ab'];
        yield 'a string' => [['v' => '7'], 'c'];
        yield 'all digits' => [['v' => 0.1 + 0.2], 'd'];
        yield 'a near float' => [['v' => 0.3], ''];
        yield 'a large int' => [['big' => PHP_INT_MAX], 'g'];
        yield 'true' => [['v' => true], 'e'];
        yield 'null' => [['v' => null], 'f'];
        yield 'any of a list' => [['v' => ['7', null]], 'cf'];
        yield 'any of a list with gaps' => [['v' => [4 => '7', 9 => true]], 'ce'];
        yield 'any of a long list' => [['v' => range(2000, 0)], 'ab'];
        yield 'any of none' => [['v' => []], ''];
        yield 'a member' => [['tags' => ['red', 'blue']], 'ab'];
        yield 'numbers above' => [['v' => ['>' => 0]], 'abd'];
        yield 'numbers between' => [['v' => ['>=' => 0.3, '<' => 7]], 'd'];
        yield 'strings above' => [['v' => ['>' => '7']], 'g'];
        yield 'strings below' => [['v' => ['<=' => '7']], 'c'];
        yield 'not' => [['tags' => ['!=' => 'red']], 'bcdefgh'];
        yield 'two keys' => [['v' => 7, 'tags' => ['=' => 'blue', '!=' => ['red']]], 'b'];
        yield 'a long string' => [['text' => str_repeat('x', 200) . 'b'], 'b'];
        yield 'quotes' => [["k' OR 1 --" => "v' OR 1 --"], 'c'];
        yield 'an int key' => [[3 => 'three'], 'd'];
        yield 'an unknown key' => [['other' => 7], ''];
    }

    public function testBadSearchesAreRefused(): void
    {
        $index = $this->create();
        $where = fn (mixed $condition): callable => fn () => $index->search([1, 0], where: ['a' => $condition]);
        $this->assertRefused(ValueError::class, 'the shape [2], [3] given', fn () => $index->search([1, 2, 3]));
        $this->assertRefused(ValueError::class, 'must be finite', fn () => $index->search([1, NAN]));
        $this->assertRefused(ValueError::class, '-1 given', fn () => $index->search([1, 0], -1));
        $this->assertRefused(ValueError::class, '"> 0 OR" given', $where(['> 0 OR' => 1]));
        $this->assertRefused(ValueError::class, 'must be finite', $where(['<' => NAN]));
        $this->assertRefused(ValueError::class, 'at most 128 bytes', $where(['<' => str_repeat('x', 129)]));
        $this->assertRefused(TypeError::class, 'all numbers or all strings', $where(['>' => 1, '<' => 'z']));
        $this->assertRefused(TypeError::class, 'array given', $where([[1]]));
    }

    public function testAWorkerLoadsOnlyTheSegmentsThatGrew(): void
    {
        $index = $this->create();
        $index->upsert(range(1, 9), NDArray::ones([9, 2]));
        $index->search([1, 0]);
        $index->upsert([1], [[5, 0]]);
        // With the first file gone, only what the worker remembers can answer.
        unlink("$this->path.vectors/1.npy");
        $hits = VectorIndex::open($this->path)->search([1, 0]);
        $this->assertSame([5.0, ...array_fill(0, 8, 1.0)], array_column($hits, 'score'));
    }

    public function testANewIndexAtTheSamePathIsNotTakenForTheOld(): void
    {
        foreach ([1.0, 2.0] as $value) {
            $this->create()->upsert(range(1, 9), NDArray::full([9, 2], $value));
            $hits = VectorIndex::open($this->path)->search([1, 0]);
            $this->assertSame(array_fill(0, 9, $value), array_column($hits, 'score'));
            unlink($this->path);
        }
    }

    private static function score(string $metric, array $a, array $b): float
    {
        $dot = fn (array $x, array $y): float => $x[0] * $y[0] + $x[1] * $y[1] + $x[2] * $y[2];
        return match ($metric) {
            'dot' => $dot($a, $b),
            'cosine' => $dot($a, $b) / sqrt($dot($a, $a) * $dot($b, $b)),
            'euclidean' => sqrt($dot($a, $a) - 2 * $dot($a, $b) + $dot($b, $b)),
        };
    }
}
