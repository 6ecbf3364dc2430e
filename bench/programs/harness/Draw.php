<?php

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, NDArray};

/** Sizes and arrays from a seed. A program gets the same ones whichever others run. */
final class Draw
{
    /** @param 'gpu'|'cpu'|'tiny' $scale */
    public function __construct(public readonly int $seed, public readonly string $scale)
    {
    }

    public function restart(string $program): void
    {
        mt_srand(crc32("$program $this->seed"));
    }

    /** Exactly the size for this scale. */
    public function fixed(int $gpu, int $cpu, int $tiny): int
    {
        return ['gpu' => $gpu, 'cpu' => $cpu, 'tiny' => $tiny][$this->scale];
    }

    /** Any size within a fifth of the one for this scale. */
    public function size(int $gpu, int $cpu, int $tiny): int
    {
        $middle = $this->fixed($gpu, $cpu, $tiny);
        return mt_rand($middle - intdiv($middle, 5), $middle + intdiv($middle, 5));
    }

    /** @param list<int> $shape */
    public function normal(array $shape, DType $dtype, float $std = 1.0, float $mean = 0.0): NDArray
    {
        return NDArray::normal($shape, $mean, $std, $dtype, mt_rand());
    }

    /** @param list<int> $shape */
    public function uniform(array $shape, DType $dtype, float $min = 0.0, float $max = 1.0): NDArray
    {
        return NDArray::uniform($shape, $min, $max, $dtype, mt_rand());
    }

    /**
     * Integers from 0 up to, and without, $count.
     *
     * @param list<int> $shape
     */
    public function below(array $shape, int $count, DType $dtype = DType::Int64): NDArray
    {
        return NDArray::integers($shape, 0, $count - 1, $dtype, mt_rand());
    }

    /**
     * A layer's weights, with its outputs along the first axis, scaled so that values keep their size.
     *
     * @param list<int> $shape
     */
    public function weights(array $shape, DType $dtype): NDArray
    {
        return $this->normal($shape, $dtype, array_product(array_slice($shape, 1)) ** -0.5);
    }
}
