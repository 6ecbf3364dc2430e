<?php

namespace OpenCL;

/** A model from an ONNX file, which runs on the host or on a device as other arrays do. */
final class OnnxModel
{
    /**
     * What `run()` takes, by name. The `dtype` of anything but a tensor of numbers is `"string"`, `"sequence"` or
     * `"optional"`. A length that may vary is its name, or null.
     *
     * @var array<string, array{dtype: DType|string|null, shape: list<int|string|null>|null}>
     */
    public readonly array $inputs;

    /**
     * What `run()` gives, in the same form.
     *
     * @var array<string, array{dtype: DType|string|null, shape: list<int|string|null>|null}>
     */
    public readonly array $outputs;

    /**
     * What the model's author has noted in it.
     *
     * @var array<string, string>
     */
    public readonly array $metadata;

    /**
     * Reads a model, and any external data in its folder. A worker keeps the result until a file changes, unless it is
     * for a `$context`. A model that needs what is not supported is refused, with the whole list.
     */
    public static function load(string $path, ?Context $context = null): OnnxModel
    {
    }

    /**
     * The names of the supported operators.
     *
     * @return list<string>
     */
    public static function operators(): array
    {
    }

    /**
     * Runs the model. Tensors of numbers come back as `NDArray`s, and strings, sequences and maps as PHP's arrays.
     *
     * @param array<string, mixed> $inputs Arrays, nested lists or numbers, which take the declared types.
     * @param array<string>|null $outputs The names of the outputs to compute, or null for all.
     * @return array<string, mixed>
     */
    public function run(array $inputs, ?array $outputs = null): array
    {
    }
}
