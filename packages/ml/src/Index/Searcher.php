<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\ML\Hit;
use OpenCL\NDArray;

/**
 * Scores the records of each segment, and picks the best of all.
 *
 * @internal
 */
final class Searcher
{
    /** How many filters a worker keeps the matches of, at most. */
    private const KEPT_FILTERS = 64;
    private const ATTEMPTS = 20;

    public function __construct(
        private readonly Format $format,
        private readonly Segments $segments,
        private readonly SegmentFiles $files,
        private readonly Records $records,
        private readonly Cache $cache,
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
        $segments = $this->segments->all();
        $this->cache->keepOnly($segments);
        $candidates = $filter->isEmpty() ? array_map($this->liveRows(...), $segments) : $this->rows($segments, $filter);
        if ($candidates === []) {
            return [];
        }
        $parts = [];
        foreach ($candidates as $number => $rows) {
            $parts[$number] = $this->scores($segments[$number], $rows, $query);
        }
        $scores = NDArray::concat(array_values($parts));
        $largest = $this->format->metric->largerIsNearer();
        [$best, $positions] = $scores->topk(min($k, count($scores)), largest: $largest, skipNan: true);

        $sizes = array_map(count(...), $parts);
        $hits = [];
        foreach (array_map(null, $positions->toArray(), $best->toArray()) as [$position, $score]) {
            [$number, $place] = self::locate($position, $sizes);
            $row = $candidates[$number] === null ? $place : $candidates[$number][$place]->item();
            $hits[] = $this->records->hit($this->segments->firstSlot($segments[$number]) + $row, $score);
        }
        return $hits;
    }

    /** The scores of the given rows, or of all. */
    private function scores(Segment $segment, ?NDArray $rows, NDArray $query): NDArray
    {
        $load = fn (): NDArray => $this->files->load($segment);
        $vectors = $this->cache->get("vectors $segment->number", $segment->sizeStamp, $load);
        // Picking vectors costs more than reading them in order, so it pays only for a few.
        if ($rows !== null && 4 * count($rows) < $segment->size) {
            return $this->format->metric->scores($vectors[$rows], $query);
        }
        $scores = $this->format->metric->scores($vectors, $query);
        return $rows === null ? $scores : $scores->eval()[$rows];
    }

    /** The rows that belong to a record, or null if all do. */
    private function liveRows(Segment $segment): ?NDArray
    {
        if ($segment->live === $segment->size) {
            return null;
        }
        [$first, $last] = $this->segments->slotRange($segment);
        $find = fn (): NDArray => $this->records->slots($first, $last)->sub($first);
        return $this->cache->get("live rows $segment->number", $segment->liveStamp, $find);
    }

    /**
     * @param array<int, Segment> $segments
     * @return array<int, NDArray> the rows that match, for each segment that has any
     */
    private function rows(array $segments, Filter $filter): array
    {
        $fingerprint = $filter->fingerprint();
        $name = 'filter ' . crc32($fingerprint) % self::KEPT_FILTERS;
        $stamp = md5($fingerprint . implode(' ', array_column($segments, 'liveStamp')));
        $find = fn (): array => $this->bySegment($segments, $filter->slots($this->format->database));
        return $segments === [] ? [] : $this->cache->group($name, $stamp, $find);
    }

    /**
     * @param array<int, Segment> $segments
     * @param NDArray $slots in order
     * @return array<int, NDArray> those slots as rows, for each segment that has any
     */
    private function bySegment(array $segments, NDArray $slots): array
    {
        $firstSlots = array_map($this->segments->firstSlot(...), array_values($segments));
        $starts = [...$slots->searchsorted($firstSlots)->toArray(), count($slots)];
        $rows = [];
        foreach (array_keys($segments) as $place => $number) {
            [$start, $end] = [$starts[$place], $starts[$place + 1]];
            if ($start < $end) {
                $rows[$number] = $slots["$start:$end"]->sub($firstSlots[$place]);
            }
        }
        return $rows;
    }

    /**
     * @param array<int, int> $sizes how many scores each segment gave
     * @return array{int, int} the segment that a position among all scores falls in, and the position there
     */
    private static function locate(int $position, array $sizes): array
    {
        foreach ($sizes as $number => $size) {
            if ($position < $size) {
                break;
            }
            $position -= $size;
        }
        return [$number, $position];
    }
}
