<?php

declare(strict_types=1);

namespace OpenCL\ML;

use OpenCL\ML\Training\Check;
use OpenCL\NDArray;

/** Adam with decoupled weight decay, with the arithmetic and the defaults of PyTorch's `torch.optim.AdamW`. */
final class AdamW extends Optimizer
{
    /** @param array{float, float} $betas how much of the mean gradient, and of its mean square, each step keeps */
    public function __construct(
        float $learningRate = 1e-3,
        public readonly array $betas = [0.9, 0.999],
        public readonly float $eps = 1e-8,
        public readonly float $weightDecay = 1e-2,
        ?float $clipNorm = null,
    ) {
        parent::__construct($learningRate, $clipNorm);
        $isPair = array_keys(array_filter($betas, fn (mixed $beta): bool => is_float($beta) || $beta === 0)) === [0, 1];
        Check::that($isPair && count($betas) === 2, 'betas', 'a list of two floats', $betas);
        Check::share('betas[0]', $betas[0]);
        Check::share('betas[1]', $betas[1]);
        Check::positive('eps', $eps);
        Check::notNegative('weightDecay', $weightDecay);
    }

    protected function move(NDArray $parameter, NDArray $gradient, array $averages, int $step): array
    {
        [$beta1, $beta2] = $this->betas;
        [$mean, $meanSquare] = $averages ?: [$parameter->zerosLike(), $parameter->zerosLike()];
        $mean = ($mean * $beta1 + $gradient * (1 - $beta1))->eval();
        $meanSquare = ($meanSquare * $beta2 + $gradient->square() * (1 - $beta2))->eval();

        // Both averages start at 0, and so are too small in the first steps.
        $stepSize = $this->learningRate / (1 - $beta1 ** $step);
        $spread = $meanSquare->sqrt() * (1 / sqrt(1 - $beta2 ** $step)) + $this->eps;
        $decayed = $parameter * (1 - $this->learningRate * $this->weightDecay);
        return [$decayed - $mean / $spread * $stepSize, [$mean, $meanSquare]];
    }

    protected function settings(): array
    {
        return get_object_vars($this);
    }
}
