<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use Closure;
use OpenCL\ML\AdamW;
use OpenCL\ML\Epoch;
use OpenCL\ML\TrainingException;
use OpenCL\NDArray;

use function OpenCL\value_and_grad;

/**
 * Trains a network until its loss stops falling.
 *
 * @internal
 */
final class Trainer
{
    /** An epoch is progress if it lowers the loss by this share, and by this amount besides. */
    private const LEAST_SHARE = 1e-3;
    private const LEAST_AMOUNT = 1e-5;
    /** An untrained network has a loss near 1, or near the logarithm of the number of classes. */
    private const DIVERGED_LOSS = 1e3;

    private readonly AdamW $optimizer;

    /** @param Closure(NDArray, NDArray): NDArray $loss the mean loss of a network's outputs, given their targets */
    public function __construct(
        private readonly Settings $settings,
        private readonly Closure $loss,
        private readonly Dice $dice,
    ) {
        $this->optimizer = new AdamW($settings->learningRate, weightDecay: $settings->weightDecay);
    }

    /**
     * @param (callable(Epoch): mixed)|null $progress
     * @return array{Network, list<Epoch>} the network of the best epoch, and all epochs
     */
    public function train(Network $network, Rows $training, ?Rows $validation, ?callable $progress): array
    {
        $batchSize = min(count($training), $this->settings->rowsInBatch(count($training)));
        $steps = (int) ceil(count($training) / $batchSize);
        $patience = $this->settings->epochsToWait($steps);
        [$best, $bestLoss, $waited, $history] = [$network, INF, 0, []];

        for ($number = 1; $number <= $this->settings->mostEpochs($steps) && $waited < $patience; $number++) {
            [$network, $loss] = $this->runEpoch($network, $training, $steps);
            $epoch = new Epoch($number, $loss, $validation === null ? null : $this->measure($network, $validation));
            $this->checkLoss($epoch);
            $history[] = $epoch;
            if ($progress !== null) {
                $progress($epoch);
            }

            $score = $epoch->validationLoss ?? $epoch->loss;
            $waited = $score < $bestLoss * (1 - self::LEAST_SHARE) - self::LEAST_AMOUNT ? 0 : $waited + 1;
            if ($waited === 0) {
                [$best, $bestLoss] = [$network, $score];
            } elseif ($waited % max(1, intdiv($patience, 3)) === 0) {
                // Shorter steps often get further where long ones only jump about.
                $this->optimizer->learningRate /= 2;
            }
        }
        return [$validation === null ? $network : $best, $history];
    }

    /** @return array{Network, float} the network afterwards, and its mean loss on the way */
    private function runEpoch(Network $network, Rows $rows, int $steps): array
    {
        $lossAndGradients = value_and_grad($this->batchLoss(...));
        $order = $this->dice->permutation(count($rows));
        [$layers, $total] = [$network->layers, 0];
        for ($step = 0; $step < $steps; $step++) {
            // The batches are of like size, since a last one of a few rows would make a wild step.
            $start = intdiv(count($rows) * $step, $steps);
            $end = intdiv(count($rows) * ($step + 1), $steps);
            $batch = $rows->take($order["$start:$end"]);
            [$loss, $gradients] = $lossAndGradients($layers, $batch->samples, $batch->targets);
            $layers = $this->optimizer->step($layers, $gradients);
            $total = ($total + $loss * ($end - $start))->eval();
        }
        return [new Network($layers), $total->item() / count($rows)];
    }

    /** @param list<array{weight: NDArray, bias: NDArray}> $layers */
    private function batchLoss(array $layers, NDArray $samples, NDArray $targets): NDArray
    {
        return ($this->loss)((new Network($layers))->forward($samples), $targets);
    }

    private function measure(Network $network, Rows $rows): float
    {
        return ($this->loss)($network->forwardInBlocks($rows->samples), $rows->targets)->item();
    }

    private function checkLoss(Epoch $epoch): void
    {
        $isNumber = is_finite($epoch->loss) && is_finite($epoch->validationLoss ?? 0.0);
        if (!$isNumber || $epoch->loss > self::DIVERGED_LOSS) {
            $advice = "Try a learningRate below {$this->settings->learningRate}";
            throw new TrainingException("The training has diverged at $epoch. $advice");
        }
    }
}
