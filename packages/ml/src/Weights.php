<?php

declare(strict_types=1);

namespace OpenCL\ML;

use OpenCL\Context;
use OpenCL\DType;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use ValueError;

/** A model's named arrays, from one safetensors file or from shards. A worker keeps them for its later requests. */
final class Weights
{
    /** The types that a model can compute in. */
    public const FLOATS = [DType::Float16, DType::BFloat16, DType::Float32, DType::Float64];

    /** @param array<string, NDArray> $arrays */
    public function __construct(private readonly array $arrays, private readonly string $model)
    {
    }

    /**
     * @param DType|null $dtype what floats become; null keeps the stored type
     * @param string $folder where the files lie within the model, such as "2_Dense/"
     */
    public static function load(ModelFiles $files, ?DType $dtype, string $folder = ''): self
    {
        if ($dtype !== null && !in_array($dtype, self::FLOATS, true)) {
            throw new ValueError("A model's dtype must be a type of real floats, $dtype->name given");
        }
        $arrays = [];
        foreach (self::shards($files, $folder) as $shard) {
            $arrays += self::loadShard($files->path($shard), $dtype);
        }
        return new self($arrays, $files->name);
    }

    public function has(string $name): bool
    {
        return isset($this->arrays[$name]);
    }

    public function get(string $name): NDArray
    {
        return $this->arrays[$name] ?? throw new ModelException("The weights of $this->model lack $name");
    }

    public function optional(string $name): ?NDArray
    {
        return $this->arrays[$name] ?? null;
    }

    /** @return list<string> */
    private static function shards(ModelFiles $files, string $folder): array
    {
        if ($files->has("{$folder}model.safetensors")) {
            return ["{$folder}model.safetensors"];
        }
        if (!$files->has("{$folder}model.safetensors.index.json")) {
            throw new ModelException("$files->name has no {$folder}model.safetensors");
        }
        $places = $files->json("{$folder}model.safetensors.index.json")['weight_map']
            ?? throw new ModelException("The model.safetensors.index.json of $files->name has no weight_map");
        return array_map(fn (string $shard): string => $folder . $shard, array_values(array_unique($places)));
    }

    /** @return array<string, NDArray> */
    private static function loadShard(string $path, ?DType $dtype): array
    {
        clearstatcache(false, $path);
        $stamp = [realpath($path), fileinode($path), filemtime($path), filesize($path), $dtype?->name];
        $convert = fn (NDArray $array): NDArray => $dtype && in_array($array->dtype, self::FLOATS, true)
            ? $array->astype($dtype)
            : $array;
        return Context::default()->remember(
            'weights ' . implode(' ', $stamp),
            fn (): array => array_map($convert, NDArray::loadAll($path, map: true)),
        );
    }
}
