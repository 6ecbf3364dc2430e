<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use OpenCL\NDArray;
use OpenCL\NN;

/**
 * Linear layers with ReLU between them.
 *
 * @internal
 */
final class Network
{
    /** The most rows whose hidden values are in memory at once. */
    private const BLOCK = 16384;

    /** @param list<array{weight: NDArray, bias: NDArray}> $layers */
    public function __construct(public readonly array $layers)
    {
    }

    /**
     * Starts as PyTorch's `nn.Linear` does.
     *
     * @param list<int> $widths of the input, of each hidden layer and of the output
     */
    public static function random(array $widths, Dice $dice): self
    {
        $layers = [];
        foreach (array_slice($widths, 1) as $layer => $outputs) {
            $inputs = $widths[$layer];
            $layers[] = [
                'weight' => $dice->uniform([$outputs, $inputs], 1 / sqrt($inputs)),
                'bias' => $dice->uniform([$outputs], 1 / sqrt($inputs)),
            ];
        }
        return new self($layers);
    }

    public function forward(NDArray $rows): NDArray
    {
        foreach ($this->layers as $layer => ['weight' => $weight, 'bias' => $bias]) {
            $rows = NN::linear($layer === 0 ? $rows : NN::relu($rows), $weight, $bias);
        }
        return $rows;
    }

    /** As `forward()`, for any number of rows. */
    public function forwardInBlocks(NDArray $rows): NDArray
    {
        $blocks = [];
        for ($start = 0; $start < max(1, count($rows)); $start += self::BLOCK) {
            $end = $start + self::BLOCK;
            $blocks[] = $this->forward($rows["$start:$end"])->eval();
        }
        return NDArray::concat($blocks);
    }
}
