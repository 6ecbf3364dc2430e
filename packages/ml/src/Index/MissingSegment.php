<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

/** A file of vectors is gone. A search starts again, since a writer may just have moved its vectors. */
final class MissingSegment extends IndexException
{
}
