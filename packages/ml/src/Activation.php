<?php

declare(strict_types=1);

namespace OpenCL\ML;

use Closure;
use OpenCL\NDArray;
use OpenCL\NN;

/** Finds an activation function by the name that a model's settings give it. */
final class Activation
{
    /**
     * @param string $name as transformers writes it, such as "gelu_new", or a class, such as "torch.nn.Tanh"
     * @return Closure(NDArray): NDArray
     */
    public static function named(string $name, string $model): Closure
    {
        $shortName = strtolower(preg_replace('/^torch\.nn\.(\w+\.)*/', '', $name));
        return match ($shortName) {
            'identity', 'linear' => fn (NDArray $x): NDArray => $x,
            'gelu', 'gelu_python' => NN::gelu(...),
            'gelu_new', 'gelu_fast', 'gelu_pytorch_tanh' => fn (NDArray $x): NDArray => NN::gelu($x, 'tanh'),
            'relu' => NN::relu(...),
            'silu', 'swish' => NN::silu(...),
            'tanh' => fn (NDArray $x): NDArray => $x->tanh(),
            'sigmoid' => fn (NDArray $x): NDArray => $x->sigmoid(),
            default => throw new ModelException("$model uses the activation \"$name\", which is not supported"),
        };
    }
}
