<?php

declare(strict_types=1);

namespace OpenCL\ML;

use OpenCL\DType;
use OpenCL\ML\Training\Check;
use OpenCL\ML\Training\Saveable;
use OpenCL\ML\Training\Tree;
use OpenCL\NDArray;
use ValueError;

/** Moves parameters against their gradients. It remembers earlier steps, so each model needs its own. */
abstract class Optimizer
{
    use Saveable;

    private int $steps = 0;
    /** @var array<string, list<NDArray>> the running averages of each parameter, by its path */
    private array $averages = [];

    /**
     * @param float $learningRate may be changed between steps
     * @param float|null $clipNorm the greatest length of all gradients together; longer ones are scaled down to it
     */
    public function __construct(public float $learningRate, public readonly ?float $clipNorm)
    {
        Check::notNegative('learningRate', $learningRate);
        Check::positive('clipNorm', $clipNorm);
    }

    /**
     * @param NDArray|array<mixed> $parameters an array, or nested PHP arrays of arrays and numbers
     * @param NDArray|array<mixed> $gradients with the same keys and shapes
     * @return NDArray|array<mixed> the new parameters, with the same keys and types; a number becomes an array
     */
    public function step(NDArray|array $parameters, NDArray|array $gradients): NDArray|array
    {
        Check::notNegative('learningRate', $this->learningRate);
        $old = Tree::leaves($parameters, '$parameters');
        $slopes = Tree::leaves($gradients, '$gradients');
        $this->checkShapes($old, $slopes);
        $scale = $this->clippingScale($slopes);

        [$new, $averages] = [[], []];
        foreach ($old as $path => $parameter) {
            $dtype = self::workingType($parameter);
            $slope = $slopes[$path]->astype($dtype);
            $slope = $scale === null ? $slope : $slope * $scale->astype($dtype);
            $earlier = $this->averages[$path] ?? [];
            [$moved, $averages[$path]] = $this->move($parameter->astype($dtype), $slope, $earlier, $this->steps + 1);
            $new[$path] = $moved->astype($parameter->dtype)->eval();
        }
        $this->averages = $averages;
        $this->steps++;
        return Tree::withLeaves($parameters, $new);
    }

    /** How many steps have been taken, those before a save included. */
    public function steps(): int
    {
        return $this->steps;
    }

    /**
     * @param list<NDArray> $averages what the last step gave for this parameter; empty at first
     * @param int $step counts from 1
     * @return array{NDArray, list<NDArray>} the new parameter and its new averages
     */
    abstract protected function move(NDArray $parameter, NDArray $gradient, array $averages, int $step): array;

    /** @return array<string, mixed> the constructor's arguments, by name */
    abstract protected function settings(): array;

    protected function state(): array
    {
        return ['settings' => $this->settings(), 'steps' => $this->steps, 'averages' => $this->averages];
    }

    protected function restore(array $state): void
    {
        $this->__construct(...$state['settings']);
        $this->steps = $state['steps'];
        $this->averages = $state['averages'];
    }

    /**
     * @param array<string, NDArray> $parameters
     * @param array<string, NDArray> $gradients
     */
    private function checkShapes(array $parameters, array $gradients): void
    {
        foreach ($parameters + $gradients as $path => $_) {
            $parameter = $parameters[$path] ?? throw new ValueError("\$gradients$path has no parameter");
            $gradient = $gradients[$path] ?? throw new ValueError("\$parameters$path has no gradient");
            self::checkShape("\$gradients$path", $gradient, $parameter, 'of its parameter');
            foreach ($this->averages[$path] ?? [] as $average) {
                self::checkShape("\$parameters$path", $parameter, $average, 'that it had in earlier steps');
            }
        }
        $changed = array_diff_key($parameters, $this->averages) + array_diff_key($this->averages, $parameters);
        if ($this->steps > 0 && $changed) {
            $path = array_key_first($changed);
            throw new ValueError("\$parameters$path must be in every step or in none. Each model needs its optimizer");
        }
    }

    private static function checkShape(string $name, NDArray $given, NDArray $wanted, string $reason): void
    {
        if ($given->shape !== $wanted->shape) {
            [$givenShape, $wantedShape] = [json_encode($given->shape), json_encode($wanted->shape)];
            throw new ValueError("$name must have the shape $wantedShape $reason, $givenShape given");
        }
    }

    /**
     * As in PyTorch's `clip_grad_norm_()`. It stays an array, so that a step never waits for the device.
     *
     * @param array<string, NDArray> $gradients
     */
    private function clippingScale(array $gradients): ?NDArray
    {
        if ($this->clipNorm === null || $gradients === []) {
            return null;
        }
        $squares = 0;
        foreach ($gradients as $gradient) {
            $squares += $gradient->astype(self::workingType($gradient))->square()->sum();
        }
        return ($this->clipNorm / ($squares->sqrt() + 1e-6))->minimum(1)->eval();
    }

    /** In 16 bits the square of a small gradient would be 0. */
    private static function workingType(NDArray $array): DType
    {
        return $array->dtype === DType::Float64 ? DType::Float64 : DType::Float32;
    }
}
