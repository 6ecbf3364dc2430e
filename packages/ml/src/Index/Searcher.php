<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\ML\Hit;
use OpenCL\NDArray;

/**
 * Scores the records of each block, and picks the best of all.
 *
 * @internal
 */
final class Searcher
{
    private const ATTEMPTS = 20;

    public function __construct(
        private readonly Format $format,
        private readonly Segments $segments,
        private readonly Records $records,
        private readonly Blocks $blocks,
        private readonly Selections $selections,
    ) {
    }

    /** @return list<Hit> */
    public function search(NDArray $query, int $k, Filter $filter): array
    {
        for ($attempt = 1;; $attempt++) {
            try {
                return $this->format->database->read(fn (): array => $this->searchOnce($query, $k, $filter));
            } catch (MissingSegment $error) {
                if ($attempt === self::ATTEMPTS) {
                    throw $error;
                }
            }
        }
    }

    /** @return list<Hit> */
    private function searchOnce(NDArray $query, int $k, Filter $filter): array
    {
        $layout = $this->blocks->arrange($this->segments->all());
        if ($layout->blocks === []) {
            return [];
        }
        if ($filter->isEmpty()) {
            return $this->searchAll($layout, $query, $k);
        }
        return $this->searchMatches($layout, $query, $k, $filter);
    }

    /** @return list<Hit> */
    private function searchAll(Layout $layout, NDArray $query, int $k): array
    {
        $score = fn (Block $block): NDArray => $this->format->metric->scores($this->blocks->vectors($block), $query);
        $scores = NDArray::concat(array_map($score, $layout->blocks))->eval();
        $live = $layout->live();
        if ($live < count($scores)) {
            $scores = $scores->with($this->selections->unused($layout), NAN);
        }
        [$best, $positions] = $this->best($scores, min($k, $live));
        return $this->hits($layout, $positions, $best);
    }

    /** @return list<Hit> */
    private function searchMatches(Layout $layout, NDArray $query, int $k, Filter $filter): array
    {
        $matches = $this->selections->matching($layout, $filter);
        $parts = [];
        foreach ($layout->blocks as $block) {
            if (isset($matches[$block->name])) {
                $parts[] = $this->scoresOfRows($block, $matches[$block->name], $query);
            }
        }
        if ($parts === []) {
            return [];
        }
        $scores = NDArray::concat($parts);
        [$best, $places] = $this->best($scores, min($k, count($scores)));
        return $this->hits($layout, $matches['positions']->take($places), $best);
    }

    private function scoresOfRows(Block $block, NDArray $rows, NDArray $query): NDArray
    {
        $vectors = $this->blocks->vectors($block);
        // Picking vectors costs more than reading them in order, so it pays only for a few.
        if (4 * count($rows) < $block->size) {
            return $this->format->metric->scores($vectors[$rows], $query);
        }
        return $this->format->metric->scores($vectors, $query)->eval()[$rows];
    }

    /** @return array{NDArray, NDArray} the best scores, and their places */
    private function best(NDArray $scores, int $k): array
    {
        return $scores->topk($k, largest: $this->format->metric->largerIsNearer(), skipNan: true);
    }

    /** @return list<Hit> */
    private function hits(Layout $layout, NDArray $positions, NDArray $scores): array
    {
        $hits = [];
        foreach (array_map(null, $positions->toArray(), $scores->toArray()) as [$position, $score]) {
            // A score that overflowed to NaN ties with the unused vectors, and has no rank.
            if (!is_nan($score)) {
                $hits[] = $this->records->hit($layout->slotAt($position), $score);
            }
        }
        return $hits;
    }
}
