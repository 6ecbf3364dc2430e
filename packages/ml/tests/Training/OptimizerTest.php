<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Training;

use Closure;
use OpenCL\Context;
use OpenCL\DType;
use OpenCL\ML\AdamW;
use OpenCL\ML\ModelException;
use OpenCL\ML\Optimizer;
use OpenCL\ML\Sgd;
use OpenCL\NDArray;
use PHPUnit\Framework\TestCase;

final class OptimizerTest extends TestCase
{
    public static function torchSteps(): array
    {
        return json_decode(file_get_contents(__DIR__ . '/torch_steps.json'), true);
    }

    /** @dataProvider torchSteps */
    public function testStepsAsPyTorch(string $kind, array $settings, array $start, array $end): void
    {
        $optimizer = new ("OpenCL\\ML\\$kind")(...$settings);
        $reached = self::descend($optimizer, array_map(NDArray::from(...), $start), 5);
        $this->assertEqualsWithDelta($end, self::values($reached), 1e-12);
    }

    /** @dataProvider torchSteps */
    public function testResumes(string $kind, array $settings, array $start, array $end): void
    {
        $optimizer = new ("OpenCL\\ML\\$kind")(...$settings);
        $halfway = self::descend($optimizer, array_map(NDArray::from(...), $start), 2);
        $path = tempnam(sys_get_temp_dir(), 'optimizer');
        $optimizer->save($path);
        $copies = [$optimizer::load($path), unserialize(serialize($optimizer)), clone $optimizer];
        unlink($path);
        foreach ($copies as $copy) {
            $this->assertEqualsWithDelta($end, self::values(self::descend($copy, $halfway, 3)), 1e-12);
            $this->assertSame(5, $copy->steps());
        }
    }

    public function testKeepsKeysAndTypes(): void
    {
        $half = NDArray::from([1, 2], DType::Float16);
        $parameters = ['a' => [7 => $half], 'none' => [], 'b' => NDArray::ones([], DType::Float32)];
        $gradients = ['b' => NDArray::full([], -3.0), 'a' => [7 => $half * 1e-6]];
        $new = (new AdamW(0.25, weightDecay: 0, clipNorm: 10))->step($parameters, $gradients);
        $this->assertSame(['a', 'none', 'b'], array_keys($new));
        $this->assertSame([DType::Float16, DType::Float32], [$new['a'][7]->dtype, $new['b']->dtype]);
        // Adam's first step has the length of the learning rate.
        $this->assertEqualsWithDelta([[0.75, 1.75], 1.25], self::values([$new['a'][7], $new['b']]), 0.01);
    }

    public function testTakesNumbers(): void
    {
        $this->assertSame(['a' => 0.5], self::values((new Sgd(0.25))->step(['a' => 1], ['a' => 2.0])));
    }

    public function testFollowsAChangedLearningRate(): void
    {
        $optimizer = new Sgd(1);
        $optimizer->learningRate = 0.5;
        $this->assertSame([0.0], $optimizer->step(NDArray::from([1.0]), NDArray::from([2.0]))->toArray());
    }

    public function testLaterStepsBuildNothingAndHoldNoMore(): void
    {
        $context = Context::default();
        $optimizer = new AdamW(clipNorm: 1);
        $parameters = self::descend($optimizer, [NDArray::ones([1000], DType::Float32, $context)], 5);
        [$before, $memory] = [cl_stats(), memory_get_usage()];
        for ($step = 0; $step < 300; $step++) {
            $optimizer->learningRate *= 0.99;
            $parameters = self::descend($optimizer, $parameters, 1);
        }
        $this->assertLessThan(20_000, memory_get_usage() - $memory);
        $this->assertSame($before['programs_built'], cl_stats()['programs_built']);
        $this->assertLessThan(40_000, cl_stats()['host_bytes'] - $before['host_bytes']);
        $this->assertLessThan(40_000, cl_stats()['device_bytes'] - $before['device_bytes']);
    }

    public static function faults(): array
    {
        [$two, $three] = [NDArray::ones([2]), NDArray::ones([3])];
        $used = function () use ($two): AdamW {
            $optimizer = new AdamW();
            $optimizer->step(['w' => $two], ['w' => $two]);
            return $optimizer;
        };
        return [
            [fn () => new Sgd(-1), '$learningRate must be at least 0, -1.0 given'],
            [fn () => new Sgd(NAN), '$learningRate must be at least 0, NAN given'],
            [fn () => new Sgd(nesterov: true), '$momentum must be greater than 0 with $nesterov'],
            [fn () => new AdamW(betas: [0.9]), '$betas must be a list of two floats'],
            [fn () => new AdamW(betas: [0.9, 1.0]), '$betas[1] must be at least 0 and less than 1'],
            [fn () => new AdamW(clipNorm: 0), '$clipNorm must be greater than 0'],
            [fn () => (new Sgd())->step(['w' => $two], []), "\$parameters['w'] has no gradient"],
            [fn () => (new Sgd())->step([$two], [$two, $two]), '$gradients[1] has no parameter'],
            [fn () => (new Sgd())->step($two, $three), '$gradients must have the shape [2] of its parameter'],
            [fn () => (new Sgd())->step([['1']], [[1.0]]), '$parameters[0][0] must be of type'],
            [fn () => (new Sgd())->step(NDArray::from([1, 2]), $two), 'must hold real floats, Int64 given'],
            [fn () => $used()->step(['w' => $three], ['w' => $three]), 'shape [2] that it had in earlier steps'],
            [fn () => $used()->step(['v' => $two], ['v' => $two]), 'must be in every step or in none'],
        ];
    }

    /** @dataProvider faults */
    public function testNamesAFault(Closure $call, string $message): void
    {
        $this->expectExceptionMessage($message);
        $call();
    }

    public function testRefusesALaterFormat(): void
    {
        $this->expectException(ModelException::class);
        $this->expectExceptionMessage('was saved in format 2, and this release reads format 1');
        unserialize(str_replace('"version";i:1', '"version";i:2', serialize(new Sgd())));
    }

    /** Takes steps on the sum of x ** 4 + sin(x). */
    private static function descend(Optimizer $optimizer, array $parameters, int $steps): array
    {
        for ($step = 0; $step < $steps; $step++) {
            $gradients = array_map(fn (NDArray $x) => 4 * $x ** 3 + $x->cos(), $parameters);
            $parameters = $optimizer->step($parameters, $gradients);
        }
        return $parameters;
    }

    private static function values(array $arrays): array
    {
        return array_map(fn (NDArray $array) => $array->toArray(), $arrays);
    }
}
