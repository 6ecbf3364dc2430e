<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use OpenCL\DType;
use OpenCL\NDArray;

/**
 * All the random numbers of one fit, from one seed. PHP's own generators are left alone.
 *
 * @internal
 */
final class Dice
{
    private int $throws = 0;

    public function __construct(private readonly ?int $seed)
    {
    }

    public function permutation(int $count): NDArray
    {
        return NDArray::permutation($count, $this->nextSeed());
    }

    /** @param list<int> $shape */
    public function uniform(array $shape, float $bound): NDArray
    {
        return NDArray::uniform($shape, -$bound, $bound, DType::Float32, $this->nextSeed())->eval();
    }

    private function nextSeed(): ?int
    {
        $this->throws++;
        return $this->seed === null ? null : crc32("$this->seed $this->throws");
    }
}
