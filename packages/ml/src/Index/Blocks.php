<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\DType;
use OpenCL\NDArray;

/**
 * The vectors that a worker keeps.
 *
 * On a processor each segment is a block, which all workers map. A GPU needs a copy anyway, and is through with one
 * segment sooner than the next can be launched, so there full segments are joined.
 *
 * @internal
 */
final class Blocks
{
    /** More would save few launches, and need more spare memory while a block is made again. */
    private const JOINED_ON_A_GPU = 32;

    /** @param int|null $joined how many segments a block may have; by default what suits the device */
    public function __construct(
        private readonly Format $format,
        private readonly SegmentFiles $files,
        private readonly Cache $cache,
        private readonly ?int $joined = null,
    ) {
    }

    /**
     * Shares the segments out, and drops the arrays of all other blocks. The disk gets a deleted file's space back only
     * when no one maps it.
     *
     * @param array<int, Segment> $segments all that there are, by number
     */
    public function arrange(array $segments): Layout
    {
        $joined = $this->joined ?? $this->joinedOnThisDevice(count($segments));

        // A segment's number decides its block, so a change to one block leaves the others as they are.
        $groups = [];
        foreach ($segments as $number => $segment) {
            $isJoined = $joined > 1 && $segment->size === $this->format->segmentRows;
            $groups[$isJoined ? 'block ' . intdiv($number - 1, $joined) : "segment $number"][] = $segment;
        }
        $blocks = [];
        foreach ($groups as $name => $group) {
            $blocks[] = new Block($name, $group);
        }
        $this->cache->keepOnly(array_keys($groups));
        return new Layout($segments, $blocks, $this->format->segmentRows);
    }

    public function vectors(Block $block): NDArray
    {
        $stamps = array_column($block->segments, 'sizeStamp');
        $make = fn (array $old): array => [
            'vectors' => $this->join($block, $old),
            'stamps' => NDArray::from($stamps, DType::Int64),
        ];
        return $this->cache->get($block->name, pack('q*', ...$stamps), $make)['vectors'];
    }

    private function joinedOnThisDevice(int $segmentCount): int
    {
        $bytes = $segmentCount * $this->format->segmentRows * $this->files->rowBytes;
        return $segmentCount > 2 && Gpu::canKeep($bytes) ? self::JOINED_ON_A_GPU : 1;
    }

    /**
     * Loads only the segments that the block did not have before.
     *
     * @param array<NDArray> $old what vectors() kept of the block, if anything
     */
    private function join(Block $block, array $old): NDArray
    {
        if (count($block->segments) === 1) {
            return $this->files->load($block->segments[0]);
        }
        $rows = $this->format->segmentRows;
        $rowsAt = fn (int $place): string => $place * $rows . ':' . ($place + 1) * $rows;
        $oldPlaces = $old === [] ? [] : array_flip($old['stamps']->toArray());
        $vectors = NDArray::empty([$block->size, $this->format->dimensions], DType::Float32);
        // With concat() the device would hold all segments twice.
        foreach ($block->segments as $place => $segment) {
            $oldPlace = $oldPlaces[$segment->sizeStamp] ?? null;
            $part = $oldPlace === null ? $this->files->load($segment) : $old['vectors'][$rowsAt($oldPlace)];
            $vectors = $vectors->with($rowsAt($place), $part);
            $vectors->eval();
        }
        return $vectors;
    }
}
