<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Closure;
use OpenCL\DType;
use OpenCL\NDArray;

/**
 * Changes an index. Vectors reach the disk first, and count only once SQLite has committed the records that name them.
 *
 * @internal
 */
final class Writer
{
    /**
     * How many vectors may be moved for each that is given up. A segment is emptied when under two thirds of it are in
     * use, so two would just keep pace. The limit keeps a small change small.
     */
    private const MOVES_FOR_A_REMOVAL = 3;

    private readonly Database $database;
    /** How many records the transaction has deleted or replaced. */
    private int $removed = 0;

    public function __construct(
        private readonly Format $format,
        private readonly Segments $segments,
        private readonly SegmentFiles $files,
        private readonly Records $records,
        private readonly Blocks $blocks,
    ) {
        $this->database = $format->database;
    }

    /**
     * @param list<int|string> $ids
     * @param list<string> $metadata as JSON
     */
    public function upsert(array $ids, NDArray $vectors, array $metadata): void
    {
        $this->transaction(function () use ($ids, $vectors, $metadata): void {
            $this->delete($ids);
            foreach ($this->segments->append($vectors) as $row => $slot) {
                $this->records->add($slot, $ids[$row], $metadata[$row]);
            }
        });
    }

    /** @param list<int|string> $ids */
    public function delete(array $ids): void
    {
        $this->transaction(function () use ($ids): void {
            $slots = $this->records->remove($ids);
            $this->segments->release($slots);
            $this->removed += count($slots);
        });
    }

    public function transaction(Closure $work): mixed
    {
        if ($this->database->isWriting()) {
            return $this->database->write($work);
        }
        $this->removed = 0;
        $began = false;
        $failed = true;
        try {
            $result = $this->commit(function () use ($work, &$began): mixed {
                $began = true;
                return $work();
            });
            $failed = false;
            return $result;
        } finally {
            if ($began && ($failed || $this->removed > 0)) {
                $this->reclaim($failed ? 0 : self::MOVES_FOR_A_REMOVAL * $this->removed);
            }
        }
    }

    private function commit(Closure $work): mixed
    {
        return $this->database->write(function () use ($work): mixed {
            $this->files->sweep($this->segments->all());
            $result = $work();
            $this->files->sync();
            return $result;
        });
    }

    /** Empties wasteful segments as far as $moves allows, and deletes the files that are no longer needed. */
    private function reclaim(int $moves): void
    {
        try {
            // Each commit begins by deleting what the one before made needless, so the last one moves nothing.
            do {
                $moved = $this->commit(fn (): int => $this->moveSome($moves));
                $moves -= $moved;
            } while ($moved > 0);
            // This worker lets go of the files that are gone.
            $this->blocks->arrange($this->segments->all());
        } catch (IndexException) {
            // The caller's change is settled, and must not seem to fail for want of room to tidy up.
        }
    }

    /** Moves vectors from one wasteful segment to the newest, and tells how many. */
    private function moveSome(int $limit): int
    {
        $segment = $limit > 0 ? $this->segments->nextToEmpty() : null;
        if ($segment === null) {
            return 0;
        }
        [$first, $last] = $this->segments->slotRange($segment);
        $slots = $this->records->slots($first, $last, $limit)->toArray();
        $bytes = $this->files->bytesOf($segment, array_map(fn (int $slot): int => $slot - $first, $slots));
        $vectors = NDArray::fromBytes($bytes, DType::Float32, [count($slots), $this->format->dimensions]);
        foreach ($this->segments->append($vectors) as $row => $newSlot) {
            $this->records->move($slots[$row], $newSlot);
        }
        $this->segments->release($slots);
        return count($slots);
    }
}
