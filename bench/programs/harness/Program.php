<?php

declare(strict_types=1);

namespace Programs;

use Closure;
use OpenCL\{Context, NDArray};
use ReflectionFunction;

/** A function from named inputs to a list of arrays. Its twin has the same name, in the Python file of its field. */
final class Program
{
    /** @var list<self> */
    private static array $all = [];

    public readonly string $name;
    public readonly string $field;

    private function __construct(private readonly Closure $function, private readonly Closure $makeInputs)
    {
        $reflection = new ReflectionFunction($function);
        $this->name = $reflection->getShortName();
        $this->field = basename((string) $reflection->getFileName(), '.php');
    }

    /** @param Closure(Draw): array<string, NDArray|int> $makeInputs gives the function's arguments by name */
    public static function add(Closure $function, Closure $makeInputs): void
    {
        self::$all[] = new self($function, $makeInputs);
    }

    /** @return list<self> */
    public static function all(): array
    {
        return self::$all;
    }

    /** @return array<string, NDArray|int> already computed, so that making them is not timed */
    public function inputs(Draw $draw): array
    {
        $draw->restart($this->name);
        $inputs = ($this->makeInputs)($draw);
        return array_map(fn (NDArray|int $input) => is_int($input) ? $input : $input->eval(), $inputs);
    }

    /**
     * @param array<string, NDArray|int> $inputs
     * @return list<NDArray> the results, with all their work enqueued
     */
    public function run(array $inputs): array
    {
        return array_map(fn (NDArray $result) => $result->eval(), ($this->function)(...$inputs));
    }

    /**
     * One run's seconds in the best of three batches, and its kernels. best_time() in run_twins.py does the same.
     *
     * @return array{seconds: float, kernels: list<array{name: string, launches: int, seconds: float}>}
     */
    public function measure(Draw $draw): array
    {
        $inputs = $this->inputs($draw);
        settle_on_device(fn () => $this->run($inputs));
        $this->batchTime($inputs, 1);
        $once = $this->batchTime($inputs, 1);
        $runs = max(1, min(50, (int) (0.03 / $once)));
        $seconds = min(array_map(fn () => $this->batchTime($inputs, $runs), [1, 2, 3]));
        return ['seconds' => $seconds, 'kernels' => Context::default()->profile(fn () => $this->run($inputs))];
    }

    /** @param array<string, NDArray|int> $inputs */
    private function batchTime(array $inputs, int $runs): float
    {
        Context::default()->finish();
        return timed(function () use ($inputs, $runs): void {
            for ($run = 0; $run < $runs; $run++) {
                $this->run($inputs);
            }
            Context::default()->finish();
        }) / $runs;
    }
}
