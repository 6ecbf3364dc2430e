<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use OpenCL\NDArray;

/** The keys and values of the tokens that a model has read, so that it reads none of them twice. */
final class Cache
{
    /** @var list<int> */
    private array $ids = [];
    /** @var array<int, NDArray> For each layer, `[tokens, heads, depth]`. Rows past the ids are stale. */
    private array $keys = [];
    /** @var array<int, NDArray> */
    private array $values = [];

    public function length(): int
    {
        return count($this->ids);
    }

    /**
     * Keeps only the tokens that `$ids` begins with. The last id is never kept, since reading it gives the logits.
     *
     * @param list<int> $ids
     */
    public function keepPrefixOf(array $ids): void
    {
        $limit = min(count($this->ids), count($ids) - 1);
        $shared = 0;
        while ($shared < $limit && $this->ids[$shared] === $ids[$shared]) {
            $shared++;
        }
        $this->ids = array_slice($this->ids, 0, $shared);
    }

    /**
     * Adds new tokens to one layer, and gives all of that layer's keys and values.
     *
     * @return array{NDArray, NDArray}
     */
    public function extend(int $layer, NDArray $keys, NDArray $values): array
    {
        $this->keys[$layer] = $this->append($this->keys[$layer] ?? null, $keys);
        $this->values[$layer] = $this->append($this->values[$layer] ?? null, $values);
        return [$this->keys[$layer], $this->values[$layer]];
    }

    /**
     * Counts the new tokens as read, once all layers have them. A pass that fails before this leaves the cache valid.
     *
     * @param list<int> $ids
     */
    public function commit(array $ids): void
    {
        array_push($this->ids, ...$ids);
    }

    private function append(?NDArray $old, NDArray $new): NDArray
    {
        $length = $this->length();
        if ($length === 0) {
            return $new;
        }
        // concat() keeps room to grow, so a step pays only for its own rows.
        return NDArray::concat([count($old) === $length ? $old : $old[":$length"], $new]);
    }
}
