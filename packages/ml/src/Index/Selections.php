<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Closure;
use OpenCL\DType;
use OpenCL\NDArray;

/**
 * Which vectors a search has to leave out, or to pick. A worker keeps the answers, and after a change asks the
 * database only about the segments that changed.
 *
 * @internal
 */
final class Selections
{
    /** How many filters a worker keeps the matches of, at most. */
    private const KEPT_FILTERS = 64;
    /** SQLite reads a whole range for each segment that it is asked about. Past so many, it is asked once for all. */
    private const FEW_SEGMENTS = 3;

    public function __construct(
        private readonly Database $database,
        private readonly Segments $segments,
        private readonly Records $records,
        private readonly Cache $cache,
    ) {
    }

    /** The positions of the vectors that belong to no record any more. */
    public function unused(Layout $layout): NDArray
    {
        $make = function (array $old) use ($layout): array {
            $new = self::update($old, $layout, fn (array $changed): array => array_map($this->unusedIn(...), $changed));
            return $new + ['positions' => $layout->positionsOf($new['slots'])];
        };
        return $this->cache->get('unused', $layout->stamp(), $make)['positions'];
    }

    /** @return array<NDArray> the 'positions' that match, in order, and under a block's name its rows that do */
    public function matching(Layout $layout, Filter $filter): array
    {
        $fingerprint = $filter->fingerprint();
        $make = function (array $old) use ($layout, $filter, $fingerprint): array {
            // What was kept may be another filter's, which has the same name in the cache.
            $old = isset($old[$fingerprint]) ? $old : [];
            $new = self::update($old, $layout, fn (array $changed): array => $this->matchesIn($changed, $filter));
            $new['positions'] = $layout->positionsOf($new['slots']);
            $new[$fingerprint] = NDArray::from([true]);
            return $new + $layout->rowsAt($new['positions']);
        };
        $name = 'filter ' . crc32($fingerprint) % self::KEPT_FILTERS;
        return $this->cache->get($name, $fingerprint . $layout->stamp(), $make);
    }

    /**
     * Brings a set of slots up to date.
     *
     * @param array<NDArray> $old an earlier result, or nothing
     * @param Closure(list<Segment>): list<NDArray> $find gives ordered slots: all in those segments, and maybe more
     * @return array{slots: NDArray, stamps: NDArray} the slots in order, and the stamps that they are true for
     */
    private static function update(array $old, Layout $layout, Closure $find): array
    {
        $oldStamps = $old === [] ? [] : array_flip($old['stamps']->toArray());
        $same = array_filter($layout->segments, fn (Segment $segment): bool => isset($oldStamps[$segment->liveStamp]));
        $parts = $find(array_values(array_diff_key($layout->segments, $same)));
        if ($same !== []) {
            $isKept = $old['slots']->floorDiv($layout->segmentRows)->isin(array_keys($same));
            $parts[] = $old['slots'][$isKept];
        }
        return [
            'slots' => count($parts) === 1 ? $parts[0] : NDArray::concat($parts)->uniqueValues(),
            'stamps' => NDArray::from(array_column($layout->segments, 'liveStamp'), DType::Int64),
        ];
    }

    private function unusedIn(Segment $segment): NDArray
    {
        if ($segment->live === $segment->size) {
            return NDArray::zeros([0], DType::Int64);
        }
        [$first, $last] = $this->segments->slotRange($segment);
        $usedRows = $this->records->slots($first, $last)->sub($first);
        $isUnused = NDArray::ones([$segment->size], DType::Bool)->with($usedRows, false);
        return $isUnused->nonzero()[0]->add($first);
    }

    /**
     * @param list<Segment> $segments
     * @return list<NDArray>
     */
    private function matchesIn(array $segments, Filter $filter): array
    {
        if (count($segments) > self::FEW_SEGMENTS) {
            return [$filter->slots($this->database)];
        }
        $find = fn (Segment $segment): NDArray => $filter->slots($this->database, $this->segments->slotRange($segment));
        return array_map($find, $segments);
    }
}
