<?php

// Seeded random programs, and the checks of their gradients.

require_once __DIR__ . '/../common.inc';
require_once __DIR__ . '/steps.inc';

use OpenCL\{DType, NDArray};

use function OpenCL\grad;

/** What a step needs beside `x`: the shapes of further arrays, and constants. */
final class Operands
{
    public ?array $y = null;
    public ?array $z = null;
    public ?array $w = null;
    public ?NDArray $i = null;
    public ?NDArray $j = null;
}

final class RandomProgram
{
    /** @var array<string, NDArray> what is differentiated */
    public array $inputs = [];
    /** @var array<string, NDArray> */
    public array $constants = [];
    /** @var list<array{name: string, php: string, python: string, operands: array<string, string>, run: Closure}> */
    public array $steps = [];
    /** Whether the function is itself made from a gradient. */
    public bool $isSecondOrder;

    /** @param bool $hasTies whether the inputs take only a few values, where finite differences meet corners */
    public function __construct(int $seed, public bool $hasTies)
    {
        static $steps;
        $steps ??= gradient_steps();
        mt_srand($seed);
        $shape = array_map(
            fn () => mt_rand(0, 24) ? pick([1, 2, 3, 5, 6, 9]) : 0,
            array_fill(0, pick([0, 1, 2, 2, 2, 3, 3]), 0),
        );
        $last = $this->input($shape);
        $values = $this->inputs;
        for ($length = mt_rand(1, 5); count($this->steps) < $length;) {
            $texts = $steps[array_rand($steps)]($operands = new Operands(), $values[$last]->shape);
            if ($texts === null || $values[$last]->size > 2000 && mt_rand(0, 9)) {
                continue;
            }
            $names = ['x' => $last];
            foreach (array_filter((array) $operands, fn ($operand) => $operand !== null) as $letter => $operand) {
                // An earlier value of the right shape is mostly used again.
                $fitting = array_keys(array_filter($values, fn (NDArray $value) => $value->shape === $operand));
                $names[$letter] = match (true) {
                    $operand instanceof NDArray => $this->constant($operand),
                    $fitting !== [] && mt_rand(0, 2) > 0 => pick($fitting),
                    default => $this->input($operand),
                };
            }
            $parameters = implode(', ', array_map(fn ($letter) => "\$$letter", array_keys($names)));
            $run = eval("use OpenCL\\{Linalg, NDArray, NN}; return fn ($parameters) => $texts[0];");
            $last = 'v' . count($this->steps);
            $this->steps[] = [
                'name' => $last,
                'php' => $texts[0],
                'python' => $texts[1],
                'operands' => $names,
                'run' => $run,
            ];
            $values = $this->values($this->inputs);
        }
        $this->constants['weights'] = NDArray::normal($values[$last]->shape, dtype: DType::Float64, seed: mt_rand());
        $this->isSecondOrder = mt_rand(0, 3) === 0;
    }

    private function input(array $shape): string
    {
        $values = NDArray::normal($shape, dtype: DType::Float64, seed: mt_rand());
        $this->inputs[$name = 'a' . count($this->inputs)] = ($this->hasTies ? $values->round() : $values)->eval();
        return $name;
    }

    private function constant(NDArray $array): string
    {
        $this->constants[$name = 'c' . count($this->constants)] = $array;
        return $name;
    }

    private function values(array $values): array
    {
        foreach ($this->steps as $step) {
            $values[$step['name']] = $step['run'](...array_map(fn ($name)
                => $values[$name] ?? $this->constants[$name], $step['operands']));
        }
        return $values;
    }

    private function weightedSum(array $inputs): NDArray
    {
        return ($this->values($inputs)[end($this->steps)['name']]->sin() * $this->constants['weights'])->sum();
    }

    public function __invoke(array $inputs): NDArray
    {
        if (!$this->isSecondOrder) {
            return $this->weightedSum($inputs);
        }
        $sums = array_map(fn (NDArray $gradient) => $gradient->sin()->sum(), grad($this->weightedSum(...))($inputs));
        return NDArray::stack(array_values($sums))->sum();
    }

    public function __toString(): string
    {
        $shapes = json_encode(array_map(fn (NDArray $input) => $input->shape, $this->inputs));
        $steps = array_map(fn (array $step) => "\n  {$step['php']} " . json_encode($step['operands']), $this->steps);
        return ($this->isSecondOrder ? 'second order, ' : '') . $shapes . implode($steps);
    }
}

/** Compares the slope along a random direction with the function's own. Gives null where that is not smooth. */
function agrees_with_differences(RandomProgram $program): ?bool
{
    $directions = array_map(
        fn (NDArray $input) => NDArray::normal($input->shape, dtype: DType::Float64, seed: mt_rand()),
        $program->inputs,
    );
    $slope = 0.0;
    foreach (grad($program)($program->inputs) as $name => $gradient) {
        $direction = $directions[$name];
        $slope += $gradient->shape === $direction->shape ? ($gradient * $direction)->sum()->item() : NAN;
    }
    $at = fn (float $step) => $program(array_combine(
        array_keys($directions),
        array_map(
            fn (NDArray $input, NDArray $direction) => $input + $step * $direction,
            $program->inputs,
            $directions,
        ),
    ))->item();
    [$here, $ahead, $behind] = [$at(0), $at(1e-6), $at(-1e-6)];
    $difference = ($ahead - $behind) / 2e-6;
    $tolerance = 1e-5 * (1 + abs($difference));
    if (abs($slope - $difference) <= $tolerance) {
        return true;
    }
    $isSmooth = abs($ahead - 2 * $here + $behind) / 1e-6 < 100 * $tolerance
        && abs(($at(3e-6) - $at(-3e-6)) / 6e-6 - $difference) < $tolerance;
    return $isSmooth ? false : null;
}

/** Prints each program whose gradient is wrong, and then the counts. */
function check_by_differences(int $firstSeed, int $count): void
{
    $counts = ['agree' => 0, 'differ' => 0, 'are not smooth' => 0];
    for ($seed = $firstSeed; $seed < $firstSeed + $count; $seed++) {
        $agrees = agrees_with_differences($program = new RandomProgram($seed, hasTies: false));
        $counts[$agrees === null ? 'are not smooth' : ($agrees ? 'agree' : 'differ')]++;
        echo $agrees === false || ($agrees === null && getenv('VERBOSE')) ? "seed $seed: $program\n" : '';
    }
    echo implode(', ', array_map(fn ($label) => "$counts[$label] $label", array_keys($counts))), "\n";
}
