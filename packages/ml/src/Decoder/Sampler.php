<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use OpenCL\DType;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;
use OpenCL\NN;
use ValueError;

/** Chooses the tokens of one reply. The logits stay on the device, and only the chosen id comes back. */
final class Sampler
{
    private readonly int $seed;
    private int $draws = 0;

    public function __construct(
        private readonly GenerationSettings $settings,
        private readonly float $temperature = 0.0,
        private readonly float $topP = 1.0,
        ?int $seed = null,
    ) {
        if (!is_finite($temperature) || $temperature < 0) {
            throw new ValueError('temperature must be a finite number from 0 on');
        }
        if (!($topP > 0 && $topP <= 1)) {
            throw new ValueError('topP must be above 0 and at most 1');
        }
        $this->seed = $seed ?? random_int(0, PHP_INT_MAX);
    }

    /** @param non-empty-list<int> $ids the text so far */
    public function choose(NDArray $logits, array $ids): int
    {
        $logits = $this->penalize($logits, $ids)->eval();
        $choice = $this->temperature > 0 ? $this->sample($logits) : $logits->argmax();
        $id = $logits->max()->isfinite()->where($choice, -1)->item();
        if ($id < 0) {
            throw new ModelException("The model's scores are not finite: it is broken, or overflows its dtype");
        }
        return $id;
    }

    /**
     * Makes the tokens that the text already has less likely.
     *
     * @param list<int> $ids
     */
    private function penalize(NDArray $logits, array $ids): NDArray
    {
        $penalty = $this->settings->repetitionPenalty;
        if ($penalty === 1.0) {
            return $logits;
        }
        $seen = NDArray::from(array_keys(array_flip($ids)));
        $scores = $logits->take($seen);
        return $logits->with($seen, $scores->lt(0)->where($scores * $penalty, $scores / $penalty));
    }

    private function sample(NDArray $logits): NDArray
    {
        if ($this->settings->topK === 0 && $this->topP === 1.0) {
            return $this->draw($this->probabilities($logits));
        }
        [$best, $ids] = $logits->topk(min($this->settings->topK ?: PHP_INT_MAX, count($logits)));
        $probabilities = $this->probabilities($best);
        // A token stays while the likelier ones add up to less than topP. The likeliest always stays.
        $likelier = $probabilities->cumsum() - $probabilities;
        $kept = $likelier->le(0) | $likelier->lt($this->topP);
        return $ids->take($this->draw($kept->where($probabilities, 0)));
    }

    private function probabilities(NDArray $logits): NDArray
    {
        // A lower temperature would round to 0 as a Float32.
        return NN::softmax(($logits - $logits->max()) / max($this->temperature, 1e-30));
    }

    /** Gives a position, with a chance in proportion to its weight. */
    private function draw(NDArray $weights): NDArray
    {
        // Each draw takes the next number of the seed's sequence.
        $uniform = NDArray::uniform([++$this->draws], dtype: DType::Float32, seed: $this->seed)[-1];
        $totals = $weights->cumsum();
        // The target is above 0 and at most the sum, so it never falls on a weight of 0.
        $target = (1 - $uniform) * $totals[-1];
        return $totals->lt($target)->sum();
    }
}
