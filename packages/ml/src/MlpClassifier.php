<?php

declare(strict_types=1);

namespace OpenCL\ML;

use OpenCL\DType;
use OpenCL\ML\Training\Labels;
use OpenCL\NDArray;
use OpenCL\NN;
use ValueError;

/** Learns to give a row of numbers one of several labels. */
final class MlpClassifier extends Mlp
{
    /** @var list<int|float|string|bool> */
    private array $classes = [];

    /**
     * Learns from the start, and forgets any earlier fit.
     *
     * @param iterable<mixed> $samples rows of numbers: lists, rows with keys, or an `NDArray`
     * @param iterable<int|float|string|bool> $labels one for each row, in the same order
     * @param (callable(Epoch): mixed)|null $progress is called after each epoch
     * @param bool $balanced whether a rare class counts as much as a common one
     */
    public function fit(iterable $samples, iterable $labels, ?callable $progress = null, bool $balanced = false): static
    {
        $labels = new Labels($labels);
        $classCount = count($labels->classes);
        if ($classCount < 2) {
            throw new ValueError("\$labels must have at least 2 different values, $classCount given");
        }
        $codes = NDArray::from($labels->codes);
        $weights = $balanced ? (1 / $codes->bincount())->astype(DType::Float32)->eval() : null;
        $loss = fn (NDArray $logits, NDArray $wanted): NDArray => NN::crossEntropy($logits, $wanted, weight: $weights);
        $this->train($samples, $codes, $classCount, $loss, $progress, $labels->codes);
        $this->classes = $labels->classes;
        return $this;
    }

    /**
     * @param iterable<mixed> $samples
     * @return list<int|float|string|bool> the likeliest label for each row, with the type that it had in `fit()`
     */
    public function predict(iterable $samples): array
    {
        $codes = $this->outputs($samples)->argmax(1)->toArray();
        return array_map(fn (int $code): int|float|string|bool => $this->classes[$code], $codes);
    }

    /**
     * @param iterable<mixed> $samples
     * @return list<array<int|string, float>> for each row, label => probability, with the likeliest first
     */
    public function proba(iterable $samples): array
    {
        $keys = array_map(Labels::key(...), $this->classes);
        $results = [];
        foreach (NN::softmax($this->outputs($samples))->toArray() as $probabilities) {
            $result = array_combine($keys, $probabilities);
            arsort($result);
            $results[] = $result;
        }
        return $results;
    }

    /** @return list<int|float|string|bool> the distinct labels of `fit()`, in rising order */
    public function classes(): array
    {
        return $this->classes;
    }

    protected function state(): array
    {
        return parent::state() + ['classes' => $this->classes];
    }

    protected function restore(array $state): void
    {
        parent::restore($state);
        $this->classes = $state['classes'];
    }
}
