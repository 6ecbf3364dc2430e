<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use OpenCL\ML\ModelException;

/**
 * An unfinished file, which keeps what an earlier process wrote to it.
 *
 * @internal
 */
final class PartFile
{
    /** @var resource */
    private $stream;

    public function __construct(public readonly string $path)
    {
        $this->stream = @fopen($path, 'abe') ?: throw new ModelException("Cannot write $path");
    }

    public function size(): int
    {
        return fstat($this->stream)['size'];
    }

    public function append(string $bytes): void
    {
        $this->check(@fwrite($this->stream, $bytes) === strlen($bytes));
    }

    public function clear(): void
    {
        $this->check(ftruncate($this->stream, 0));
    }

    /** Waits until the disk has the bytes, so that a power cut cannot leave a renamed file without them. */
    public function sync(): void
    {
        $this->check(@fsync($this->stream));
    }

    private function check(bool $succeeded): void
    {
        if (!$succeeded) {
            throw new ModelException("Cannot write $this->path. Is the disk full?");
        }
    }
}
