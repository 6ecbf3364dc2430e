<?php

declare(strict_types=1);

namespace OpenCL\ML\Embedding;

use Closure;
use OpenCL\DType;
use OpenCL\ML\Activation;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\ML\Weights;
use OpenCL\NDArray;
use OpenCL\NN;

/** A linear layer and its activation, which follow the pooling. */
final class Dense
{
    public readonly int $outputs;

    private readonly NDArray $weight;
    private readonly ?NDArray $bias;
    /** @var Closure(NDArray): NDArray */
    private readonly Closure $activate;

    /** @param array<mixed> $config the module's config.json */
    public function __construct(ModelFiles $files, string $folder, array $config)
    {
        if ($config['use_residual'] ?? false) {
            throw new ModelException("$files->name sets use_residual in {$folder}config.json, which is not supported");
        }
        $this->activate = Activation::named($config['activation_function'] ?? 'tanh', $files->name);
        $weights = Weights::load($files, DType::Float32, $folder);
        $this->weight = $weights->get('linear.weight');
        $this->bias = ($config['bias'] ?? true) ? $weights->get('linear.bias') : null;
        $this->outputs = count($this->weight);
    }

    public function __invoke(NDArray $vectors): NDArray
    {
        return ($this->activate)(NN::linear($vectors, $this->weight, $this->bias));
    }
}
