<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use Countable;
use OpenCL\NDArray;

/**
 * Scaled samples, each with what the network should give for it.
 *
 * @internal
 */
final class Rows implements Countable
{
    /** A rare class lends a row to the validation only if it has this many. */
    private const LEAST_ROWS_TO_LEND = 5;

    public function __construct(public readonly NDArray $samples, public readonly NDArray $targets)
    {
    }

    public function count(): int
    {
        return count($this->samples);
    }

    /** @param NDArray|list<int> $rows */
    public function take(NDArray|array $rows): self
    {
        return new self($this->samples->take($rows, axis: 0)->eval(), $this->targets->take($rows, axis: 0)->eval());
    }

    /**
     * Sets a share of each class aside at random. Every class keeps a row to train on.
     *
     * @param list<int> $classes that of each row; empty where there are none
     * @return array{self, self|null} the rows to train on, and those to validate with
     */
    public function split(float $share, array $classes, Dice $dice): array
    {
        if ($share === 0.0) {
            return [$this, null];
        }
        $groups = [];
        foreach ($dice->permutation(count($this))->toArray() as $row) {
            $groups[$classes[$row] ?? 0][] = $row;
        }
        [$kept, $lent] = [[], []];
        foreach ($groups as $rows) {
            $least = count($rows) >= self::LEAST_ROWS_TO_LEND ? 1 : 0;
            $count = max($least, (int) (count($rows) * $share));
            $lent[] = array_slice($rows, 0, $count);
            $kept[] = array_slice($rows, $count);
        }
        $lent = array_merge(...$lent);
        return [$this->take(array_merge(...$kept)), $lent ? $this->take($lent) : null];
    }
}
