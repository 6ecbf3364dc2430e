<?php

declare(strict_types=1);

namespace Search;

use Generator;
use Models\Embedder;
use OpenCL\Context;
use OpenCL\DType;
use OpenCL\NDArray;
use RuntimeException;

require_once __DIR__ . '/../models/Embedder.php';
require_once __DIR__ . '/Passage.php';

/**
 * Passages and their embeddings. The file holds four arrays: `about` (JSON), `vectors`, `passages` (JSON, one after
 * the other) and `offsets` (where each passage starts, and where the last ends).
 */
final class SearchIndex
{
    private const VERSION = 1;
    /** How many passages are in PHP's memory at once. */
    private const GROUP = 2048;

    /**
     * @param array{version: int, model: string, question_prefix: string} $about
     * @param array<string, NDArray> $arrays
     */
    private function __construct(private readonly array $about, private readonly array $arrays)
    {
    }

    /**
     * @param iterable<Passage> $passages one or more
     * @param (callable(int): void)|null $progress hears how many passages each batch has finished
     */
    public static function build(
        iterable $passages,
        string $model,
        string $passagePrefix = '',
        string $questionPrefix = '',
        ?callable $progress = null,
    ): self {
        $embedder = Embedder::load($model);
        [$vectors, $records, $offsets] = [[], [], [0]];
        foreach (self::groups($passages) as $group) {
            $texts = array_map(fn (Passage $passage): string => $passagePrefix . $passage->text, $group);
            $vectors[] = $embedder->embed($texts, $progress)->eval();
            $encoded = array_map(self::json(...), $group);
            $records[] = self::bytes(implode($encoded));
            foreach ($encoded as $record) {
                $offsets[] = end($offsets) + strlen($record);
            }
        }
        $model = is_dir($model) ? realpath($model) : $model;
        $about = ['version' => self::VERSION, 'model' => $model, 'question_prefix' => $questionPrefix];
        return new self($about, [
            'about' => self::bytes(self::json($about)),
            'vectors' => NDArray::concat($vectors),
            'passages' => NDArray::concat($records),
            'offsets' => NDArray::from($offsets),
        ]);
    }

    /** Readers see the old file or the new one, never a part. */
    public function save(string $path): void
    {
        NDArray::saveAll($path, $this->arrays);
    }

    /** The index stays on the device for the worker's later requests, until its file changes. */
    public static function open(string $path): self
    {
        clearstatcache();
        is_file($path) || throw new RuntimeException("There is no index at $path. Make one with index.php");
        $stamp = [fileinode($path), filemtime($path), filesize($path)];
        $load = fn (): array => ['stamp' => NDArray::from($stamp)] + NDArray::loadAll($path, map: true);
        [$gpu, $key] = [Context::default(), 'search index ' . realpath($path)];
        $arrays = $gpu->remember($key, $load);
        if ($arrays['stamp']->toArray() !== $stamp) {
            $gpu->forget($key);
            $arrays = $gpu->remember($key, $load);
        }
        $about = isset($arrays['about']) ? json_decode($arrays['about']->toBytes(), true) : null;
        if (($about['version'] ?? null) !== self::VERSION) {
            throw new RuntimeException("$path is not an index of version " . self::VERSION . '. Run index.php again');
        }
        return new self($about, $arrays);
    }

    /** @return list<array{float, Passage}> the nearest passages, each after its cosine similarity */
    public function search(string $question, int $count = 5): array
    {
        trim($question) !== '' || throw new RuntimeException('The question is empty');
        $vector = Embedder::load($this->about['model'])->embed([$this->about['question_prefix'] . $question])[0];
        $vectors = $this->arrays['vectors'];
        [$scores, $rows] = $vectors->matmul($vector)->topk(min($count, count($vectors)));
        return array_map(null, $scores->toArray(), array_map($this->passage(...), $rows->toArray()));
    }

    private function passage(int $row): Passage
    {
        [$start, $end] = $this->arrays['offsets']["$row:" . ($row + 2)]->toArray();
        return new Passage(...json_decode($this->arrays['passages']["$start:$end"]->toBytes(), true));
    }

    /**
     * @param iterable<Passage> $passages
     * @return Generator<list<Passage>>
     */
    private static function groups(iterable $passages): Generator
    {
        $group = [];
        foreach ($passages as $passage) {
            if (count($group) === self::GROUP) {
                yield array_splice($group, 0);
            }
            $group[] = $passage;
        }
        yield $group ?: throw new RuntimeException('There are no passages to index');
    }

    private static function json(mixed $value): string
    {
        return json_encode($value, JSON_UNESCAPED_UNICODE | JSON_THROW_ON_ERROR);
    }

    private static function bytes(string $text): NDArray
    {
        return NDArray::fromBytes($text, DType::UInt8, [strlen($text)]);
    }
}
