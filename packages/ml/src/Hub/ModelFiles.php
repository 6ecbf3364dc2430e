<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use OpenCL\ML\ModelException;

/** The files of one model. */
final class ModelFiles
{
    private function __construct(public readonly string $name, private readonly string $folder)
    {
    }

    public static function open(string $model, ?string $revision = null): self
    {
        $cache = getenv('MODEL_CACHE') ?: getenv('HOME') . '/.cache/php-opencl/models';
        foreach ([$model, "$cache/$model"] as $folder) {
            if (is_dir($folder)) {
                return new self($model, $folder);
            }
        }
        throw new ModelException("\"$model\" is neither a folder nor a model's name of the form OWNER/NAME");
    }

    public function has(string $file): bool
    {
        if (preg_match('~^/|(^|/)\.\.(/|$)|[\\\\\0]~', $file)) {
            throw new ModelException("\"$file\" is no name of a file inside the model $this->name");
        }
        return is_file("$this->folder/$file");
    }

    public function path(string $file): string
    {
        return $this->has($file) ? "$this->folder/$file" : throw new ModelException("The model $this->name lacks $file");
    }

    /** @return array<mixed> */
    public function json(string $file): array
    {
        $path = $this->path($file);
        $value = json_decode(preg_replace('/^\xEF\xBB\xBF/', '', file_get_contents($path)), true);
        return is_array($value) ? $value : throw new ModelException("$path holds no JSON object");
    }
}
