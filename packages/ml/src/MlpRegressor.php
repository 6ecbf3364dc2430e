<?php

declare(strict_types=1);

namespace OpenCL\ML;

use OpenCL\ML\Training\Columns;
use OpenCL\NN;

/** Learns to predict a number, or several, from a row of numbers. */
final class MlpRegressor extends Mlp
{
    private ?Columns $targets = null;

    /**
     * Learns from the start, and forgets any earlier fit.
     *
     * @param iterable<mixed> $samples rows of numbers: lists, rows with keys, or an `NDArray`
     * @param iterable<mixed> $targets a number, or a row of numbers, for each sample, in the same order
     * @param (callable(Epoch): mixed)|null $progress is called after each epoch
     */
    public function fit(iterable $samples, iterable $targets, ?callable $progress = null): static
    {
        [$columns, $scaled] = Columns::learn($targets, '$targets');
        $this->train($samples, $scaled, $scaled->shape[1], NN::mseLoss(...), $progress);
        $this->targets = $columns;
        return $this;
    }

    /**
     * @param iterable<mixed> $samples
     * @return list<float>|list<array<float>> for each row, a number or a row, as the targets of `fit()` were
     */
    public function predict(iterable $samples): array
    {
        $outputs = $this->outputs($samples);
        return $this->targets->unscale($outputs);
    }

    protected function state(): array
    {
        return parent::state() + ['targets' => $this->targets === null ? null : get_object_vars($this->targets)];
    }

    protected function restore(array $state): void
    {
        parent::restore($state);
        $this->targets = $state['targets'] === null ? null : new Columns(...$state['targets']);
    }
}
