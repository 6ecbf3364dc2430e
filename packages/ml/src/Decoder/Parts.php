<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use Closure;
use OpenCL\DType;
use OpenCL\ML\ModelException;
use OpenCL\ML\Weights;
use OpenCL\NDArray;
use OpenCL\NN;

/** Makes a model's products and norms from its weights, and checks them against its settings. */
final class Parts
{
    /** @param DType $dtype the type of the values that pass from part to part */
    public function __construct(
        private readonly Settings $settings,
        private readonly Weights $weights,
        private readonly DType $dtype,
    ) {
    }

    /** @return Closure(NDArray): NDArray */
    public function linear(string $name, int $inputs, int $outputs, bool $hasBias = false): Closure
    {
        // matmul() widens 16-bit weights as it reads them, so they need no Float32 copy.
        $weight = $this->array("$name.weight", [$outputs, $inputs])->transpose();
        if (!$hasBias) {
            return static fn (NDArray $x): NDArray => $x->matmul($weight);
        }
        $bias = $this->array("$name.bias", [$outputs]);
        return static fn (NDArray $x): NDArray => $x->matmul($weight) + $bias;
    }

    /** @return Closure(NDArray): NDArray */
    public function norm(string $name, int $width): Closure
    {
        $weight = $this->array("$name.weight", [$width])->astype($this->dtype)->eval();
        $epsilon = $this->settings->epsilon;
        return static fn (NDArray $x): NDArray => NN::rmsNorm($x, $weight, $epsilon);
    }

    /** @param list<int> $shape */
    public function array(string $name, array $shape): NDArray
    {
        $array = $this->weights->get($name);
        $subject = "In the weights of {$this->settings->model}, $name";
        if ($array->shape !== $shape) {
            [$found, $wanted] = [json_encode($array->shape), json_encode($shape)];
            throw new ModelException("$subject has the shape $found, but config.json implies $wanted");
        }
        if (!in_array($array->dtype, Weights::FLOATS, true)) {
            throw new ModelException("$subject is {$array->dtype->name}, but quantized weights are not supported");
        }
        return $array;
    }
}
