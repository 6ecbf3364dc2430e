<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Encoder;

use OpenCL\DType;
use OpenCL\ML\Embedder;
use OpenCL\ML\ModelException;
use OpenCL\ML\Reranker;
use OpenCL\ML\Tests\Hub\HubTestCase;
use OpenCL\ML\TextClassifier;
use OpenCL\NDArray;

/** The models and their answers come from onnx_models.py. */
final class OnnxTest extends HubTestCase
{
    private static string $root;

    public static function setUpBeforeClass(): void
    {
        self::$root = sys_get_temp_dir() . '/opencl-onnx-encoders-' . bin2hex(random_bytes(8));
        $command = ['python3', __DIR__ . '/onnx_models.py', self::$root];
        exec(implode(' ', array_map(escapeshellarg(...), $command)) . ' 2>&1', $output, $status);
        self::assertSame(0, $status, implode("\n", $output));
    }

    public static function tearDownAfterClass(): void
    {
        exec('rm -r ' . escapeshellarg(self::$root));
    }

    public static function embedders(): array
    {
        return [['all-inputs'], ['no-mask'], ['pooled'], ['no-safetensors'], ['external'], ['modules']];
    }

    /** @dataProvider embedders */
    public function testEmbeds(string $name): void
    {
        $answers = self::answers($name);
        $embedder = Embedder::load(self::$root . "/$name");
        $this->assertSame(count($answers->vectors[0]), $embedder->dimensions);
        $this->assertEqualsWithDelta($answers->vectors, $embedder->embed($answers->texts)->toArray(), 1e-5);
    }

    public function testReranks(): void
    {
        $answers = self::answers('reranker');
        $wanted = array_map(fn (array $logits) => 1 / (1 + exp(-$logits[0])), $answers->logits);
        $scores = Reranker::load(self::$root . '/reranker')->score($answers->query, $answers->texts);
        $this->assertEqualsWithDelta($wanted, $scores, 1e-5);
    }

    public function testClassifies(): void
    {
        $answers = self::answers('classifier');
        $results = TextClassifier::load(self::$root . '/classifier')->classify($answers->texts);
        foreach (NDArray::from($answers->logits)->exp() as $row => $powers) {
            $wanted = array_combine(['LABEL_0', 'LABEL_1', 'LABEL_2'], ($powers / $powers->sum())->toArray());
            $this->assertEqualsWithDelta($wanted, $results[$row], 1e-5);
        }
    }

    public function testDownloadsExternalDataAndNoOtherVariant(): void
    {
        $files = ['onnx/model_quantized.onnx' => 'unused', 'model.safetensors' => 'unused'];
        foreach (['config.json', 'vocab.txt', 'onnx/model.onnx', 'onnx/words', 'onnx/positions'] as $file) {
            $files[$file] = file_get_contents(self::$root . "/external/$file");
        }
        $this->hub->publish($files);
        $answers = self::answers('external');
        $vectors = Embedder::load('owner/model')->embed($answers->texts);
        $this->assertEqualsWithDelta($answers->vectors, $vectors->toArray(), 1e-5);
        $this->assertSame([], preg_grep('/quantized|safetensors/', $this->hub->requests()));
    }

    public function testNamesExternalDataThatIsMissing(): void
    {
        $read = fn (string $file) => file_get_contents(self::$root . "/external/$file");
        $this->hub->publish(['config.json' => $read('config.json'), 'onnx/model.onnx' => $read('onnx/model.onnx')]);
        $this->expectExceptionMessage('lacks onnx/words');
        Embedder::load('owner/model');
    }

    public static function refusals(): array
    {
        return [
            ['fixed', null, 'fixes the shape of input_ids at [1,8]'],
            ['other-input', null, 'has the input task_id'],
            ['other-operator', null, 'Wobble'],
            ['classifier', null, 'last_hidden_state or token_embeddings. It has logits'],
            ['pooled', DType::Float16, 'dtype Float16'],
        ];
    }

    /** @dataProvider refusals */
    public function testRefusesByName(string $name, ?DType $dtype, string $message): void
    {
        $this->expectException(ModelException::class);
        $this->expectExceptionMessage($message);
        Embedder::load(self::$root . "/$name", dtype: $dtype);
    }

    private static function answers(string $name): object
    {
        return json_decode(file_get_contents(self::$root . "/$name/answers.json"));
    }
}
