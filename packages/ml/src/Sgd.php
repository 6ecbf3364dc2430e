<?php

declare(strict_types=1);

namespace OpenCL\ML;

use OpenCL\ML\Training\Check;
use OpenCL\NDArray;

/** Stochastic gradient descent, with the arithmetic and the defaults of PyTorch's `torch.optim.SGD`. */
final class Sgd extends Optimizer
{
    public function __construct(
        float $learningRate = 1e-3,
        public readonly float $momentum = 0.0,
        public readonly float $weightDecay = 0.0,
        public readonly bool $nesterov = false,
        ?float $clipNorm = null,
    ) {
        parent::__construct($learningRate, $clipNorm);
        Check::share('momentum', $momentum);
        Check::notNegative('weightDecay', $weightDecay);
        Check::that($momentum > 0 || !$nesterov, 'momentum', 'greater than 0 with $nesterov', $momentum);
    }

    protected function move(NDArray $parameter, NDArray $gradient, array $averages, int $step): array
    {
        if ($this->weightDecay > 0) {
            $gradient += $parameter * $this->weightDecay;
        }
        if ($this->momentum === 0.0) {
            return [$parameter - $gradient * $this->learningRate, []];
        }
        $velocity = (($averages[0] ?? $parameter->zerosLike()) * $this->momentum + $gradient)->eval();
        $direction = $this->nesterov ? $gradient + $velocity * $this->momentum : $velocity;
        return [$parameter - $direction * $this->learningRate, [$velocity]];
    }

    protected function settings(): array
    {
        return get_object_vars($this);
    }
}
