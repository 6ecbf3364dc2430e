<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use Closure;
use OpenCL\ML\ModelException;

/**
 * One model's folder in the cache, MODEL_CACHE/OWNER/NAME or MODEL_CACHE/OWNER/NAME@REVISION.
 *
 * A file appears there only when it is whole and checked, so readers take no lock. The subfolder .hub holds the
 * manifest, the writers' lock and unfinished downloads.
 *
 * @internal
 */
final class CachedModel
{
    private const NAME = '~^\w[\w.-]*/\w[\w.-]*$~D';
    private const REVISION = '~^\w[\w./+-]*$~D';

    private ?Manifest $manifest = null;

    private function __construct(
        private readonly string $name,
        private readonly string $revision,
        public readonly string $folder,
    ) {
    }

    /** Asks the hub for the list of files, unless the model is in the cache. */
    public static function open(string $name, string $revision): self
    {
        if (!preg_match(self::NAME, $name)) {
            throw new ModelException("\"$name\" is neither a folder nor a model's name of the form OWNER/NAME");
        }
        if (!preg_match(self::REVISION, $revision)) {
            throw new ModelException("\"$revision\" is not the name of a branch, tag or commit");
        }
        $suffix = $revision === 'main' ? '' : '@' . rawurlencode($revision);
        $model = new self($name, $revision, self::root() . "/$name$suffix");
        if (!is_file($model->manifestPath()) && !$model->holdsFiles()) {
            $model->pin(Client::fromEnvironment($name)->manifest($revision));
        }
        return $model;
    }

    /** Whether the file can be downloaded. */
    public function offers(string $file): bool
    {
        return isset($this->manifest()->files[$file]);
    }

    public function download(string $file): void
    {
        $manifest = $this->manifest();
        $expected = $manifest->files[$file];
        $path = "$this->folder/$file";
        $client = Client::fromEnvironment($this->name, $file);
        $this->whileLocked(function () use ($client, $manifest, $file, $expected, $path): void {
            // Another process may have fetched the file while this one waited for the lock.
            if (is_file($path)) {
                return;
            }
            $part = "$this->folder/.hub/$expected->hash.part";
            $client->download($manifest->commit, $file, $expected, $part);
            @mkdir(dirname($path), recursive: true);
            if (!@rename($part, $path)) {
                throw new ModelException("Cannot write $path");
            }
        });
    }

    /** The end of the message about a file that the model lacks. */
    public function adviceOnMissingFiles(): string
    {
        if ($this->manifest()->commit !== null) {
            return '';
        }
        return ". Its copy in the cache is of an unknown commit. Delete $this->folder to download it anew";
    }

    private static function root(): string
    {
        if (getenv('MODEL_CACHE')) {
            return rtrim(getenv('MODEL_CACHE'), '/');
        }
        $home = getenv('HOME') ?: throw new ModelException('Set MODEL_CACHE to a folder for models');
        return "$home/.cache/php-opencl/models";
    }

    private function manifestPath(): string
    {
        return "$this->folder/.hub/manifest.json";
    }

    private function holdsFiles(): bool
    {
        foreach (@scandir($this->folder) ?: [] as $entry) {
            $isModelFile = $entry[0] !== '.' && !str_ends_with($entry, '.part');
            if ($isModelFile && is_file("$this->folder/$entry")) {
                return true;
            }
        }
        return false;
    }

    private function manifest(): Manifest
    {
        if ($this->manifest === null && !is_file($this->manifestPath())) {
            $this->adopt();
        }
        return $this->manifest ??= Manifest::read($this->manifestPath());
    }

    /**
     * Finds a manifest for a folder that has files and none. Such a folder may lack settings that change the model's
     * results, so the hub is asked. Whenever that does not work out, the folder is used as it is.
     */
    private function adopt(): void
    {
        if (!is_writable($this->folder)) {
            $this->manifest = Manifest::ofUnknownCommit();
            return;
        }
        try {
            $latest = Client::fromEnvironment($this->name, isPatient: false)->manifest($this->revision);
            $this->pin($latest->agreesWith($this->folder) ? $latest : Manifest::ofUnknownCommit());
        } catch (ModelException) {
            $this->manifest = Manifest::ofUnknownCommit();
        }
    }

    /** The first manifest to be written stays, so that all processes download from one commit. */
    private function pin(Manifest $manifest): void
    {
        $this->whileLocked(function () use ($manifest): void {
            if (!is_file($this->manifestPath())) {
                $manifest->write($this->manifestPath());
            }
        });
    }

    private function whileLocked(Closure $work): void
    {
        @mkdir("$this->folder/.hub", recursive: true);
        $lock = @fopen("$this->folder/.hub/lock", 'ce');
        if ($lock === false) {
            throw new ModelException("Cannot write to the cache $this->folder. MODEL_CACHE chooses another folder");
        }
        try {
            if (!flock($lock, LOCK_EX)) {
                throw new ModelException("Cannot lock the cache $this->folder");
            }
            $work();
        } finally {
            fclose($lock);
        }
    }
}
