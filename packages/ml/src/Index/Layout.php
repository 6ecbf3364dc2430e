<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\DType;
use OpenCL\NDArray;

/**
 * The blocks of one state of an index. A vector's position counts through the rows of all blocks.
 *
 * @internal
 */
final class Layout
{
    /**
     * @param array<int, Segment> $segments by number, oldest first
     * @param list<Block> $blocks
     */
    public function __construct(
        public readonly array $segments,
        public readonly array $blocks,
        public readonly int $segmentRows,
    ) {
    }

    /** Changes when a record or a block does. */
    public function stamp(): string
    {
        $stamps = pack('q*', ...array_column($this->segments, 'liveStamp'));
        return md5($stamps . implode(array_column($this->blocks, 'name')));
    }

    /** How many records there are. */
    public function live(): int
    {
        return array_sum(array_column($this->segments, 'live'));
    }

    public function slotAt(int $position): int
    {
        foreach ($this->blocks as $block) {
            if ($position < $block->size) {
                break;
            }
            $position -= $block->size;
        }
        $segment = $block->segments[intdiv($position, $this->segmentRows)];
        return $segment->number * $this->segmentRows + $position % $this->segmentRows;
    }

    /** Both the slots and their positions are in order. */
    public function positionsOf(NDArray $slots): NDArray
    {
        $shifts = [];
        $position = 0;
        foreach (array_merge(...array_column($this->blocks, 'segments')) as $segment) {
            $shifts[$segment->number] = $position - $segment->number * $this->segmentRows;
            $position += $segment->size;
        }
        $isReordered = array_keys($shifts) !== array_keys($this->segments);
        ksort($shifts);
        $numbers = NDArray::from(array_keys($shifts), DType::Int64);
        $places = $numbers->searchsorted($slots->floorDiv($this->segmentRows));
        $positions = $slots + NDArray::from(array_values($shifts), DType::Int64)->take($places);
        return $isReordered ? $positions->sort() : $positions;
    }

    /**
     * @param NDArray $positions in order
     * @return array<string, NDArray> those positions as rows, under the name of each block that has any
     */
    public function rowsAt(NDArray $positions): array
    {
        $starts = [0];
        foreach ($this->blocks as $place => $block) {
            $starts[] = $starts[$place] + $block->size;
        }
        $bounds = $positions->searchsorted($starts)->toArray();
        $rows = [];
        foreach ($this->blocks as $place => $block) {
            [$from, $to] = array_slice($bounds, $place, 2);
            if ($from < $to) {
                $rows[$block->name] = $positions["$from:$to"]->sub($starts[$place]);
            }
        }
        return $rows;
    }
}
