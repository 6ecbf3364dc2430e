<?php

declare(strict_types=1);

namespace OpenCL\ML\Embedding;

use OpenCL\DType;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;

/** The modules that follow an encoder: the pooling, and then any dense layers and normalizations. */
final class Head
{
    public readonly Pooling $pooling;
    public readonly int $dimensions;

    /** @var list<callable(NDArray): NDArray> */
    private array $steps = [];

    /** @param int $width the length of a token's vector */
    public function __construct(ModelFiles $files, Recipe $recipe, int $width)
    {
        $modules = $recipe->modules;
        // A bare encoder gets the mean, as in sentence-transformers.
        [$kind, $folder] = array_shift($modules) ?? ['Pooling', null];
        if ($kind !== 'Pooling') {
            throw new ModelException("$files->name has the module $kind after its encoder, which is not supported");
        }
        $this->pooling = new Pooling($folder === null ? [] : $files->json("{$folder}config.json"), $files->name);
        $dimensions = $width * count($this->pooling->modes);

        foreach ($modules as [$kind, $folder]) {
            $config = self::config($files, $kind, $folder);
            $step = match ($kind) {
                'Dense' => new Dense($files, $folder, $config),
                'Normalize' => fn (NDArray $vectors): NDArray => $vectors->normalize(),
                default => throw new ModelException("$files->name has the module $kind, which is not supported"),
            };
            $this->steps[] = $step;
            $dimensions = $step instanceof Dense ? $step->outputs : $dimensions;
        }
        $this->dimensions = min($dimensions, $recipe->general['truncate_dim'] ?? $dimensions);
    }

    /** The arguments are those of `Pooling::apply()`, but vectors with two axes have been pooled already. */
    public function apply(NDArray $tokenVectors, NDArray $isText, int $skipped): NDArray
    {
        $vectors = $tokenVectors->ndim === 2
            ? $tokenVectors->astype(DType::Float32)
            : $this->pooling->apply($tokenVectors, $isText, $skipped);
        foreach ($this->steps as $step) {
            $vectors = $step($vectors);
        }
        return $vectors[":, :$this->dimensions"];
    }

    /** @return array<mixed> */
    private static function config(ModelFiles $files, string $kind, string $folder): array
    {
        $file = "{$folder}config.json";
        $config = $kind === 'Dense' ? $files->json($file) : $files->optionalJson($file);
        foreach (['module_input_name', 'module_output_name'] as $setting) {
            if (($config[$setting] ?? 'sentence_embedding') !== 'sentence_embedding') {
                throw new ModelException("$files->name sets $setting in $file, which is not supported");
            }
        }
        return $config;
    }
}
