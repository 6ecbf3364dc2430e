<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

/**
 * How a network is shaped and trained, and what each default comes to for a number of rows.
 *
 * @internal
 */
final class Settings
{
    /** @param list<int> $hidden */
    public function __construct(
        public readonly array $hidden,
        public readonly ?int $seed,
        public readonly ?int $epochs,
        public readonly ?int $batchSize,
        public readonly float $learningRate,
        public readonly float $weightDecay,
        public readonly ?float $validation,
        public readonly ?int $patience,
    ) {
        $widths = array_filter($hidden, fn (mixed $width): bool => is_int($width) && $width > 0);
        Check::that(array_values($widths) === $hidden, 'hidden', 'a list of ints greater than 0', $hidden);
        Check::positive('epochs', $epochs);
        Check::positive('batchSize', $batchSize);
        Check::positive('learningRate', $learningRate);
        Check::notNegative('weightDecay', $weightDecay);
        Check::share('validation', $validation);
        Check::positive('patience', $patience);
    }

    public function validationShare(int $rows): float
    {
        // A handful of rows would tell little about when to stop, and a tiny table needs them all for training.
        return $this->validation ?? match (true) {
            $rows < 100 => 0.0,
            $rows < 500 => 0.2,
            default => 0.1,
        };
    }

    public function rowsInBatch(int $rows): int
    {
        return $this->batchSize ?? max(32, min(256, intdiv($rows, 32)));
    }

    /** A small table has few steps in an epoch, and so gets more epochs. */
    public function mostEpochs(int $stepsInEpoch): int
    {
        return $this->epochs ?? max(200, intdiv(2000, $stepsInEpoch));
    }

    public function epochsToWait(int $stepsInEpoch): int
    {
        return $this->patience ?? max(10, intdiv(200, $stepsInEpoch));
    }
}
