<?php

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\Device;
use OpenCL\NDArray;

/** A matrix whose rows are divided among devices, which may belong to other drivers and other hosts. */
final class ShardedCatalog
{
    /** @var array<int, NDArray> each under the number of its first row */
    public readonly array $shards;

    /** @param non-empty-list<Device> $devices */
    public function __construct(NDArray $rows, array $devices)
    {
        $rows->ndim === 2 || throw new InvalidArgumentException("The catalog must have 2 axes, and has $rows->ndim");
        [$shards, $share] = [[], (int) ceil(count($rows) / count($devices))];
        for ($first = 0; $first < count($rows); $first += $share) {
            $shards[$first] = $rows["$first:" . $first + $share]->to(new Context(array_shift($devices)));
        }
        $this->shards = $shards;
    }

    /** @return array<int, int|float> the best scores by their rows, the best first */
    public function search(NDArray $query, int $k): array
    {
        // Nothing is read until every device has been given its work, so they all compute at the same time.
        $queries = array_map(fn (NDArray $shard): NDArray => $query->to($shard->context()), $this->shards);
        $running = [];
        foreach ($this->shards as $first => $shard) {
            [$scores, $rows] = $shard->matmul($queries[$first])->topk(min($k, count($shard)));
            $running[$first] = [$scores->eval(), $rows->eval()];
        }
        $best = [];
        foreach ($running as $first => [$scores, $rows]) {
            $best += array_combine(($rows + $first)->toArray(), $scores->toArray());
        }
        arsort($best);
        return array_slice($best, 0, $k, preserve_keys: true);
    }
}
