<?php

declare(strict_types=1);

namespace OpenCL\ML;

use RuntimeException;

/** The loss has become NaN, or has grown out of bounds. */
class TrainingException extends RuntimeException
{
}
