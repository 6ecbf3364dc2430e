<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use OpenCL\ML\ModelException;

/** The files of one model: in a folder, or on Hugging Face, from where each is downloaded once. */
final class ModelFiles
{
    /** @var array<string, array<mixed>> the JSON files that have been read */
    private array $decoded = [];

    private function __construct(
        public readonly string $name,
        private readonly string $folder,
        private readonly ?CachedModel $cached,
    ) {
    }

    /**
     * @param string $model a folder, or a name such as "sentence-transformers/all-MiniLM-L6-v2"
     * @param string|null $revision a branch, tag or commit on the hub; "main" if null
     */
    public static function open(string $model, ?string $revision = null): self
    {
        if (!is_dir($model)) {
            $cached = CachedModel::open($model, $revision ?? 'main');
            return new self($model, $cached->folder, $cached);
        }
        if ($revision !== null) {
            throw new ModelException("$model is a folder, so it has no revision \"$revision\"");
        }
        return new self($model, realpath($model) ?: $model, null);
    }

    /** Whether the model has this file, downloaded or not. */
    public function has(string $file): bool
    {
        $file = $this->inside($file);
        return is_file("$this->folder/$file") || $this->cached?->offers($file);
    }

    /** Where the file is on the disk. The first call for a file of the hub downloads it. */
    public function path(string $file): string
    {
        $file = $this->inside($file);
        $path = "$this->folder/$file";
        if (is_file($path)) {
            return $path;
        }
        if (!$this->cached?->offers($file)) {
            throw new ModelException("The model $this->name lacks $file" . $this->cached?->adviceOnMissingFiles());
        }
        $this->cached->download($file);
        return $path;
    }

    /** @return array<mixed> */
    public function json(string $file): array
    {
        return $this->decoded[$file] ??= Json::read($this->path($file));
    }

    /** @return array<mixed> empty if the model has no such file */
    public function optionalJson(string $file): array
    {
        return $this->has($file) ? $this->json($file) : [];
    }

    /** A file's name may come from the model's own JSON, so one that could lead out of the folder is refused. */
    private function inside(string $file): string
    {
        $steps = array_diff(explode('/', $file), ['', '.']);
        $leavesFolder = str_starts_with($file, '/') || in_array('..', $steps, true);
        $hasOddCharacters = preg_match('~[\\\\\x00-\x1f]~', $file);
        if ($steps === [] || $leavesFolder || $hasOddCharacters) {
            throw new ModelException("\"$file\" is not the name of a file inside the model $this->name");
        }
        return implode('/', $steps);
    }
}
