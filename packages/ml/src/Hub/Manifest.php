<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use OpenCL\ML\ModelException;

/**
 * The files that a model has at one commit.
 *
 * @internal
 */
final class Manifest
{
    private const VERSION = 1;

    /** @param array<string, Checksum> $files by their paths inside the model */
    public function __construct(public readonly ?string $commit, public readonly array $files)
    {
    }

    /** For a folder to which nothing can be added, since its files' commit is not known. */
    public static function ofUnknownCommit(): self
    {
        return new self(null, []);
    }

    public static function read(string $path): self
    {
        $stored = Json::read($path);
        $commit = $stored['commit'] ?? null;
        $entries = $stored['files'] ?? null;
        $hasCommit = is_string($commit) || ($commit === null && $entries === []);
        $problem = "$path is damaged or of a newer version. Delete it";
        if (($stored['version'] ?? null) !== self::VERSION || !is_array($entries) || !$hasCommit) {
            throw new ModelException($problem);
        }
        $files = [];
        foreach ($entries as $file => $entry) {
            $checksum = Checksum::tryFrom($entry['size'] ?? null, $entry['hash'] ?? null);
            $files[$file] = $checksum ?? throw new ModelException($problem);
        }
        return new self($commit, $files);
    }

    /** The caller holds the folder's lock. */
    public function write(string $path): void
    {
        $stored = ['version' => self::VERSION, 'commit' => $this->commit, 'files' => $this->files];
        $part = new PartFile("$path.part");
        $part->clear();
        $part->append(json_encode($stored, JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR));
        $part->sync();
        if (!@rename($part->path, $path)) {
            throw new ModelException("Cannot write $path");
        }
    }

    /** Whether those of the files that are in the folder already are the ones of this commit. */
    public function agreesWith(string $folder): bool
    {
        foreach ($this->files as $file => $checksum) {
            if (is_file("$folder/$file") && !$checksum->matches("$folder/$file")) {
                return false;
            }
        }
        return true;
    }
}
