<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Decoder;

use OpenCL\DType;
use OpenCL\ML\Decoder\Cache;
use OpenCL\ML\Decoder\Model;
use OpenCL\ML\Decoder\Settings;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use PHPUnit\Framework\TestCase;

final class ModelTest extends TestCase
{
    private Model $model;
    /** @var list<int> */
    private array $ids;
    private NDArray $expected;

    /** @return iterable<string, array{string}> */
    public static function models(): iterable
    {
        foreach (TinyModels::names() as $name) {
            yield $name => [$name];
        }
    }

    /** @dataProvider models */
    public function testGivesTheLogitsOfNumPyHoweverTheTextArrives(string $name): void
    {
        $this->open($name);
        $cache = new Cache();
        // A prompt, single tokens, a next turn, the same again, a step back, and the whole text.
        foreach ([7, 8, 9, 10, 20, 20, 3, 4, count($this->ids)] as $length) {
            $this->assertLogits($length, $cache);
        }
        $this->assertLogits(count($this->ids), new Cache());
        $this->assertLogits(1, new Cache());
    }

    public function testForgetsWhatFollowsTheFirstChangedToken(): void
    {
        $this->open('mistral');
        $cache = new Cache();
        $other = array_slice($this->ids, 0, 20);
        $other[11] ^= 1;
        $this->model->logits($other, $cache);

        $cache->keepPrefixOf($this->ids);
        $this->assertSame(11, $cache->length());
        $this->assertLogits(16, $cache);
        $this->assertSame(16, $cache->length());
    }

    public function testTakesEarlierTokensFromTheCache(): void
    {
        // A cache that another model filled changes the logits only if it is really used.
        $cache = new Cache();
        $this->open('qwen2');
        $other = $this->model;
        $this->open('llama');
        $other->logits(array_slice($this->ids, 0, 10), $cache);
        $this->assertGreaterThan(0.1, $this->error(12, $cache));
    }

    public function testSurvivesAPassThatStoppedHalfway(): void
    {
        $this->open('llama');
        $cache = new Cache();
        $this->assertLogits(5, $cache);
        $rows = NDArray::ones([3, 2, 8], DType::Float32);
        $cache->extend(0, $rows, $rows);
        $this->assertLogits(9, $cache);
    }

    public function testComputesInTheTypeThatIsAskedFor(): void
    {
        foreach ([[DType::Float32, 0, 1e-4], [DType::Float16, 1e-4, 0.03], [DType::BFloat16, 3e-3, 0.2]] as $case) {
            [$dtype, $least, $most] = $case;
            $this->open('qwen2', $dtype);
            $error = $this->error(12, new Cache());
            $this->assertGreaterThanOrEqual($least, $error, $dtype->name);
            $this->assertLessThan($most, $error, $dtype->name);
        }
    }

    private function open(string $name, ?DType $dtype = null): void
    {
        $files = ModelFiles::open(TinyModels::folder($name));
        $this->model = Model::load($files, new Settings($files->json('config.json'), $name), $dtype);
        $arrays = NDArray::loadAll($files->path('expected.safetensors'));
        $this->ids = $arrays['ids']->toArray();
        $this->expected = $arrays['logits'];
    }

    private function error(int $length, Cache $cache): float
    {
        $logits = $this->model->logits(array_slice($this->ids, 0, $length), $cache);
        return ($logits - $this->expected[$length - 1])->abs()->max()->item();
    }

    private function assertLogits(int $length, Cache $cache): void
    {
        $this->assertLessThan(1e-4, $this->error($length, $cache), "after $length tokens");
    }
}
