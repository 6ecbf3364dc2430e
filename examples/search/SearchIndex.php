<?php

declare(strict_types=1);

namespace Search;

use OpenCL\ML\Embedder;
use OpenCL\ML\Hit;
use OpenCL\ML\Reranker;
use OpenCL\ML\VectorIndex;
use RuntimeException;

require_once __DIR__ . '/../../packages/ml/autoload.php';
require_once __DIR__ . '/Passage.php';

/** Passages in a VectorIndex. Its attributes name the models, and the prefix for questions. */
final class SearchIndex
{
    /** How many passages are embedded between two reports of progress. */
    private const GROUP = 64;
    /** How many of the nearest passages the reranker reads. */
    private const CANDIDATES = 12;

    private function __construct(private readonly VectorIndex $index)
    {
    }

    public static function open(string $path): self
    {
        is_file($path) || throw new RuntimeException("There is no index at $path. Make one with index.php");
        return new self(VectorIndex::open($path));
    }

    /**
     * Makes the index at `$path` hold just these passages. Readers see the old state or the new one, never a part.
     *
     * @param iterable<Passage> $passages
     * @param array{model: string, reranker: ?string, passage_prefix: string, question_prefix: string} $settings
     * @param (callable(int): void)|null $progress hears how many more passages are done
     * @return int how many had to be embedded
     */
    public static function update(string $path, iterable $passages, array $settings, ?callable $progress = null): int
    {
        $embedder = Embedder::load($settings['model']);
        if ($settings['reranker'] !== null) {
            // This downloads it now, and not at a visitor's first question.
            Reranker::load($settings['reranker']);
        }
        $update = function (VectorIndex $index) use ($passages, $settings, $progress, $embedder): int {
            $stale = array_fill_keys($index->ids(), true);
            $embedded = 0;
            foreach (self::groups($passages, $settings) as $group) {
                $new = array_diff_key($group, $stale);
                $texts = array_map(fn (Passage $one): string => $settings['passage_prefix'] . $one->inContext(), $new);
                $metadata = array_map(get_object_vars(...), array_values($new));
                $index->upsert(array_keys($new), $embedder->embed($texts), $metadata);
                foreach (array_keys($group) as $id) {
                    unset($stale[$id]);
                }
                $embedded += count($new);
                $progress && $progress(count($group));
            }
            $index->delete(array_keys($stale));
            $index->setAttributes($settings);
            return $embedded;
        };
        return VectorIndex::open($path, $embedder->dimensions)->transaction($update);
    }

    /** @return list<array{float, Passage}> the best passages, each after its reranker's score or its cosine */
    public function search(string $question, int $count = 5): array
    {
        trim($question) !== '' || throw new RuntimeException('The question is empty');
        $settings = $this->index->attributes() ?: throw new RuntimeException('The index is empty. Run index.php');
        $reranker = isset($settings['reranker']) ? Reranker::load($settings['reranker']) : null;
        $vector = Embedder::load($settings['model'])->embedQuery($settings['question_prefix'] . $question);
        $hits = $this->index->search($vector, $reranker ? max($count, self::CANDIDATES) : $count);

        $passages = array_map(fn (Hit $hit): Passage => new Passage(...$hit->metadata), $hits);
        $texts = array_map(fn (Passage $passage): string => $passage->inContext(), $passages);
        $scores = $reranker?->score($question, $texts) ?? array_column($hits, 'score');
        arsort($scores);
        $best = array_slice(array_keys($scores), 0, $count);
        return array_map(fn (int $place): array => [$scores[$place], $passages[$place]], $best);
    }

    /**
     * A passage's id is a hash of all that its record depends on, so one that has not changed keeps its id.
     *
     * @param iterable<Passage> $passages
     * @param array{model: string, passage_prefix: string} $settings
     * @return iterable<array<string, Passage>>
     */
    private static function groups(iterable $passages, array $settings): iterable
    {
        $group = [];
        foreach ($passages as $passage) {
            $record = serialize([$settings['model'], $settings['passage_prefix'], $passage]);
            $group[hash('sha256', $record)] = $passage;
            if (count($group) === self::GROUP) {
                yield $group;
                $group = [];
            }
        }
        if ($group) {
            yield $group;
        }
    }
}
