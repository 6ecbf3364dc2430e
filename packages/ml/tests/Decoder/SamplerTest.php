<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Decoder;

use OpenCL\DType;
use OpenCL\ML\Decoder\GenerationSettings;
use OpenCL\ML\Decoder\Sampler;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;
use PHPUnit\Framework\TestCase;

final class SamplerTest extends TestCase
{
    private const PROBABILITIES = [0.1, 0.4, 0.0, 0.2, 0.3];

    /** @return array<string, array{float, float, int, list<int>}> temperature, topP, topK and the odds of each id */
    public static function distributions(): array
    {
        return [
            'greedy' => [0.0, 1.0, 0, [0, 1, 0, 0, 0]],
            'plain' => [1.0, 1.0, 0, [1, 4, 0, 2, 3]],
            'cooler' => [0.5, 1.0, 0, [1, 16, 0, 4, 9]],
            'almost frozen' => [1e-300, 1.0, 0, [0, 1, 0, 0, 0]],
            'top-p keeps the token that crosses it' => [1.0, 0.75, 0, [0, 4, 0, 2, 3]],
            'top-p follows the temperature' => [0.5, 0.75, 0, [0, 16, 0, 0, 9]],
            'the least top-p' => [1.0, 1e-300, 0, [0, 1, 0, 0, 0]],
            'top-k' => [1.0, 1.0, 2, [0, 4, 0, 0, 3]],
            'top-p follows top-k' => [1.0, 0.5, 2, [0, 1, 0, 0, 0]],
            'top-k past the vocabulary' => [1.0, 1.0, 50, [1, 4, 0, 2, 3]],
        ];
    }

    /**
     * @dataProvider distributions
     * @param list<int> $odds
     */
    public function testDrawsWithTheRightOdds(float $temperature, float $topP, int $topK, array $odds): void
    {
        $sampler = new Sampler(new GenerationSettings(topK: $topK), $temperature, $topP, seed: 1);
        $counts = array_count_values(self::draw($sampler, 1000));
        $this->assertEqualsCanonicalizing(array_keys(array_filter($odds)), array_keys($counts));
        foreach ($counts as $id => $count) {
            $this->assertEqualsWithDelta($odds[$id] / array_sum($odds), $count / 1000, 0.05);
        }
    }

    public function testRepeatsItselfOnlyForOneSeed(): void
    {
        $draw = fn (?int $seed): array => self::draw(new Sampler(new GenerationSettings(), 1.0, seed: $seed), 40);
        $this->assertSame($draw(-7), $draw(-7));
        $this->assertNotSame($draw(7), $draw(8));
        $this->assertNotSame($draw(null), $draw(null));
    }

    public function testPenalizesEachEarlierTokenOnce(): void
    {
        $sampler = new Sampler(new GenerationSettings(repetitionPenalty: 2.0));
        $choose = fn (array $logits): int => $sampler->choose(NDArray::from($logits, DType::Float32), [0, 0, 0]);
        $this->assertSame(1, $choose([3.0, 1.6]));
        $this->assertSame(0, $choose([3.0, 1.4]));
        $this->assertSame(1, $choose([-1.0, -1.9]));
        $this->assertSame(0, $choose([-1.0, -2.1]));
    }

    /**
     * @testWith [0.0, 1.0]
     *           [1.0, 1.0]
     *           [1.0, 0.9]
     */
    public function testRefusesScoresThatAreNotNumbers(float $temperature, float $topP): void
    {
        $sampler = new Sampler(new GenerationSettings(), $temperature, $topP);
        $this->expectException(ModelException::class);
        $sampler->choose(NDArray::from([1.0, NAN, 2.0], DType::Float32), [0]);
    }

    /** @return list<int> */
    private static function draw(Sampler $sampler, int $count): array
    {
        $logits = NDArray::from(self::PROBABILITIES, DType::Float32)->log();
        return array_map(fn (): int => $sampler->choose($logits, [0]), range(1, $count));
    }
}
