<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use RuntimeException;

/** The files of an index cannot be read or written, or are not those of an index. */
class IndexException extends RuntimeException
{
}
