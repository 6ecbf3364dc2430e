<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\NDArray;

/**
 * Gives slots to new vectors, and counts those that are given up.
 *
 * @internal
 */
final class Segments
{
    /** So little waste is not worth moving vectors for. */
    private const TOLERATED_BYTES = 65_536;

    private readonly Database $database;

    public function __construct(private readonly Format $format, private readonly SegmentFiles $files)
    {
        $this->database = $format->database;
    }

    /** @return array<int, Segment> by number, oldest first */
    public function all(): array
    {
        $segments = [];
        foreach ($this->database->run('SELECT * FROM segments ORDER BY number') as $row) {
            $segments[$row[0]] = new Segment(...$row);
        }
        return $segments;
    }

    public function firstSlot(Segment $segment): int
    {
        return $segment->number * $this->format->segmentRows;
    }

    /** @return array{int, int} the first and the last slot that the segment has filled */
    public function slotRange(Segment $segment): array
    {
        return [$this->firstSlot($segment), $this->firstSlot($segment) + $segment->size - 1];
    }

    /** @return list<int> the slot of each row */
    public function append(NDArray $vectors): array
    {
        $slots = [];
        while (count($slots) < count($vectors)) {
            $segment = $this->withRoom();
            $start = count($slots);
            $rows = min(count($vectors) - $start, $this->format->segmentRows - $segment->size);
            $this->files->append($segment, $vectors["$start:" . ($start + $rows)]->toBytes());
            $this->database->run(
                'UPDATE segments SET size = size + ?, live = live + ?, size_stamp = random(), live_stamp = random()
                    WHERE number = ?',
                [$rows, $rows, $segment->number],
            );
            $first = $this->firstSlot($segment) + $segment->size;
            array_push($slots, ...range($first, $first + $rows - 1));
        }
        return $slots;
    }

    /** @param list<int> $slots those that no record has any more */
    public function release(array $slots): void
    {
        $numbers = array_map(fn (int $slot): int => intdiv($slot, $this->format->segmentRows), $slots);
        foreach (array_count_values($numbers) as $number => $rows) {
            $this->database->run(
                'UPDATE segments SET live = live - ?, live_stamp = random() WHERE number = ?',
                [$rows, $number],
            );
        }
        $this->database->run('DELETE FROM segments WHERE live = 0');
    }

    /** Of the segments that waste space, the one that is quickest to empty. */
    public function nextToEmpty(): ?Segment
    {
        $wasteful = array_filter($this->all(), $this->isWasteful(...));
        usort($wasteful, fn (Segment $a, Segment $b): int => $a->live <=> $b->live);
        return $wasteful[0] ?? null;
    }

    /** Whether more than a third of its rows are given up. */
    private function isWasteful(Segment $segment): bool
    {
        $dead = $segment->size - $segment->live;
        $matters = $segment->size === $this->format->segmentRows
            || $dead * $this->files->rowBytes > self::TOLERATED_BYTES;
        return $matters && 3 * $dead > $segment->size;
    }

    /** The newest segment, or a new one if that is full or is to be emptied. */
    private function withRoom(): Segment
    {
        $row = $this->database->run('SELECT * FROM segments ORDER BY number DESC LIMIT 1')[0] ?? null;
        $newest = $row === null ? null : new Segment(...$row);
        if ($newest !== null && $newest->size < $this->format->segmentRows && !$this->isWasteful($newest)) {
            return $newest;
        }
        $this->database->run('INSERT INTO segments VALUES (NULL, 0, 0, 0, 0)');
        return new Segment($this->database->value('SELECT last_insert_rowid()'), 0, 0, 0, 0);
    }
}
