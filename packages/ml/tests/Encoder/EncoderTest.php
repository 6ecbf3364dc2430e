<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Encoder;

use OpenCL\Context;
use OpenCL\DType;
use OpenCL\ML\Embedder;
use OpenCL\ML\Encoder\Family;
use OpenCL\ML\ModelException;
use OpenCL\ML\Reranker;
use OpenCL\ML\TextClassifier;
use PHPUnit\Framework\TestCase;

/** The models and their answers come from reference.py. */
final class EncoderTest extends TestCase
{
    private static string $root;

    public static function setUpBeforeClass(): void
    {
        self::$root = sys_get_temp_dir() . '/opencl-encoders-' . bin2hex(random_bytes(8));
        self::shell('python3', __DIR__ . '/reference.py', self::$root);
    }

    public static function tearDownAfterClass(): void
    {
        self::shell('rm', '-r', self::$root);
    }

    public static function families(): array
    {
        return array_map(fn (Family $family) => [$family->value], array_column(Family::cases(), null, 'value'));
    }

    /** @dataProvider families */
    public function testEmbedsAndClassifies(string $family): void
    {
        [$folder, $answers] = self::model($family);
        $this->assertEqualsWithDelta($answers->means, Embedder::load($folder)->embed($answers->texts)->toArray(), 1e-5);

        $results = TextClassifier::load($folder)->classify($answers->texts);
        foreach ($answers->probabilities as $row => $probabilities) {
            $this->assertEqualsWithDelta(array_combine(['good', 'bad', 'ugly'], $probabilities), $results[$row], 1e-5);
            $this->assertSame(max($results[$row]), reset($results[$row]));
        }
    }

    /** @dataProvider families */
    public function testReranks(string $family): void
    {
        [$folder, $answers] = self::model("$family-reranker");
        $scores = Reranker::load($folder)->score($answers->query, $answers->texts);
        $this->assertEqualsWithDelta($answers->scores, $scores, 1e-5);
    }

    public function testObeysTheRerankersActivation(): void
    {
        $config = ['sbert_ce_default_activation_function' => 'torch.nn.modules.linear.Identity'];
        [$folder, $answers] = self::model('bert-reranker', ['config.json' => $config]);
        $scores = Reranker::load($folder)->score($answers->query, $answers->texts);
        $this->assertEqualsWithDelta($answers->logits, $scores, 1e-5);
    }

    public function testObeysPromptsPoolingAndDenseLayers(): void
    {
        [$folder, $answers] = self::model('modules');
        $embedder = Embedder::load($folder);
        $this->assertSame(5, $embedder->dimensions);
        $this->assertEqualsWithDelta($answers->vectors, $embedder->embed($answers->texts)->toArray(), 1e-5);
        $this->assertEqualsWithDelta($answers->query_vector, $embedder->embedQuery($answers->query)->toArray(), 1e-5);
    }

    public function testObeysAnOlderModelsPoolingFlags(): void
    {
        [$folder, $answers] = self::model('bert', [
            'modules.json' => [self::module('Transformer', ''), self::module('Pooling', 'pool')],
            'pool/config.json' => ['pooling_mode_cls_token' => true, 'pooling_mode_mean_tokens' => false],
        ]);
        $vectors = Embedder::load($folder)->embed($answers->texts);
        $this->assertEqualsWithDelta($answers->firsts, $vectors->toArray(), 1e-5);
    }

    public function testPrefersSafetensorsToAnOnnxFile(): void
    {
        [$folder, $answers] = self::model('bert', ['onnx/model.onnx' => ['never read']]);
        $this->assertEqualsWithDelta($answers->means, Embedder::load($folder)->embed($answers->texts)->toArray(), 1e-5);
    }

    public function testKeepsTheOrderOfManyTexts(): void
    {
        [$folder, $answers] = self::model('bert');
        $places = array_map(fn (int $row) => $row % 50 ? $row % 2 * 3 : 2, range(0, 2100));
        $texts = (fn () => yield from array_map(fn (int $place) => $answers->texts[$place], $places))();
        $wanted = array_map(fn (int $place) => $answers->means[$place][0], $places);
        $this->assertEqualsWithDelta($wanted, Embedder::load($folder)->embed($texts)[':, 0']->toArray(), 1e-5);
    }

    public function testTakesNoTexts(): void
    {
        [$folder] = self::model('bert-reranker');
        $this->assertSame([0, 12], Embedder::load($folder)->embed([])->shape);
        $this->assertSame([], Reranker::load($folder)->score('a', []));
        $this->assertSame([], TextClassifier::load($folder)->classify([]));
    }

    public function testComputesInHalvesAndNeverInDoubles(): void
    {
        [$folder, $answers] = self::model('mpnet');
        $vectors = Embedder::load($folder, dtype: DType::Float16)->embed($answers->texts);
        $this->assertSame(DType::Float32, $vectors->dtype);
        $this->assertEqualsWithDelta($answers->means, $vectors->toArray(), 0.02);

        $embed = fn () => Embedder::load(self::model('modules')[0])->embed($answers->texts)->eval();
        $kernels = implode(' ', array_column(Context::default()->profile($embed), 'name'));
        $this->assertStringContainsString('Float32', $kernels);
        $this->assertStringNotContainsString('Float64', $kernels);
    }

    public static function unsupportedSettings(): array
    {
        return [
            ['config.json', ['model_type' => 'gpt2'], 'model_type "gpt2"'],
            ['config.json', ['position_embedding_type' => 'relative_key'], 'position_embedding_type'],
            ['config.json', ['hidden_act' => 'mish'], '"mish"'],
            ['config.json', ['is_decoder' => true], 'is_decoder'],
            ['config.json', ['num_hidden_layers' => 3], 'lack bert.encoder.layer.2'],
            ['1_Pooling/config.json', ['pooling_mode' => 'median'], '"median"'],
            ['2_Dense/config.json', ['use_residual' => true], 'use_residual'],
            ['modules.json', [3 => self::module('LSTM', '3_LSTM')], 'module LSTM'],
            ['sentence_bert_config.json', ['query_length' => 8], 'query_length'],
            ['config_sentence_transformers.json', ['model_type' => 'SparseEncoder'], 'SparseEncoder'],
        ];
    }

    /** @dataProvider unsupportedSettings */
    public function testRefusesByName(string $file, array $entries, string $message): void
    {
        $this->expectException(ModelException::class);
        $this->expectExceptionMessage($message);
        Embedder::load(self::model('modules', [$file => $entries])[0])->embedQuery('a');
    }

    public function testNamesATextThatIsNotUtf8(): void
    {
        $this->expectExceptionMessage('The text "b" is not valid UTF-8');
        Embedder::load(self::model('bert')[0])->embed(['a' => 'tea', 'b' => "caf\xe9"]);
    }

    /** A copy of a model's folder, with entries of its JSON files changed, and its answers. */
    private static function model(string $name, array $changes = []): array
    {
        $folder = self::$root . '/' . bin2hex(random_bytes(8));
        self::shell('cp', '-r', self::$root . "/$name", $folder);
        foreach ($changes as $file => $entries) {
            is_dir(dirname("$folder/$file")) || mkdir(dirname("$folder/$file"));
            $old = is_file("$folder/$file") ? json_decode(file_get_contents("$folder/$file"), true) : [];
            file_put_contents("$folder/$file", json_encode(array_replace($old, $entries)));
        }
        return [$folder, json_decode(file_get_contents("$folder/answers.json"))];
    }

    private static function module(string $kind, string $path): array
    {
        return ['type' => "sentence_transformers.models.$kind", 'path' => $path];
    }

    private static function shell(string ...$command): void
    {
        exec(implode(' ', array_map(escapeshellarg(...), $command)) . ' 2>&1', $output, $status);
        self::assertSame(0, $status, implode("\n", $output));
    }
}
