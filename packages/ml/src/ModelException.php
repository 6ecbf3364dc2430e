<?php

declare(strict_types=1);

namespace OpenCL\ML;

use RuntimeException;

/** A model cannot be fetched or read, or asks for something that this package does not do. */
class ModelException extends RuntimeException
{
}
