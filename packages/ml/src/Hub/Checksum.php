<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

/**
 * A file's size and hash, as the hub lists them: SHA-256 for a large file (Git LFS), else Git's id of the blob.
 *
 * @internal
 */
final class Checksum
{
    private function __construct(public readonly int $size, public readonly string $hash)
    {
    }

    /** Null unless the values are a size and a hash. */
    public static function tryFrom(mixed $size, mixed $hash): ?self
    {
        $isSize = is_int($size) && $size >= 0;
        $isHash = is_string($hash) && preg_match('/^([0-9a-f]{40}|[0-9a-f]{64})$/D', $hash);
        return $isSize && $isHash ? new self($size, $hash) : null;
    }

    public function matches(string $path): bool
    {
        clearstatcache();
        if (@filesize($path) !== $this->size) {
            return false;
        }
        if (strlen($this->hash) === 64) {
            return @hash_file('sha256', $path) === $this->hash;
        }
        $blob = hash_init('sha1');
        hash_update($blob, "blob $this->size\0");
        return @hash_update_file($blob, $path) && hash_final($blob) === $this->hash;
    }
}
