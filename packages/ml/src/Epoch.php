<?php

declare(strict_types=1);

namespace OpenCL\ML;

use Stringable;

/** What one pass over the training rows has reached. */
final class Epoch implements Stringable
{
    /**
     * @param int $number counts from 1
     * @param float $loss the mean over the training rows, as they were met
     * @param float|null $validationLoss the mean over the rows that were set aside, if any were
     */
    public function __construct(
        public readonly int $number,
        public readonly float $loss,
        public readonly ?float $validationLoss,
    ) {
    }

    public function __toString(): string
    {
        $validation = $this->validationLoss === null ? '' : sprintf(', validation loss %.4g', $this->validationLoss);
        return sprintf('epoch %d: loss %.4g%s', $this->number, $this->loss, $validation);
    }
}
