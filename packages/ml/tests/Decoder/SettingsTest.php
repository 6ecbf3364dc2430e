<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Decoder;

use OpenCL\DType;
use OpenCL\ML\Decoder\GenerationSettings;
use OpenCL\ML\Decoder\Writer;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;
use PHPUnit\Framework\TestCase;

final class SettingsTest extends TestCase
{
    /** @return iterable<string, array{string, array<mixed>, string}> */
    public static function refusals(): iterable
    {
        $config = [
            'model_type ("gemma2")' => ['model_type' => 'gemma2'],
            'must be LlamaForCausalLM' => ['architectures' => ['LlamaForSequenceClassification']],
            'auto_map' => ['auto_map' => ['AutoModelForCausalLM' => 'own.Model']],
            'quantization_config ({"bits":4})' => ['quantization_config' => ['bits' => 4]],
            'hidden_act ("mish")' => ['hidden_act' => 'mish'],
            'hidden_size ("32")' => ['hidden_size' => '32'],
            'num_attention_heads (0)' => ['num_attention_heads' => 0],
            'num_key_value_heads (3)' => ['num_key_value_heads' => 3],
            'head_dim (7)' => ['head_dim' => 7],
            'rope_type ("dynamic")' => ['rope_scaling' => ['type' => 'dynamic', 'factor' => 2]],
            'rope_type ("longrope")' => ['rope_parameters' => ['rope_type' => 'longrope']],
            'factor (null)' => ['rope_scaling' => ['type' => 'linear']],
            'the same for all layers' => ['rope_parameters' => ['full_attention' => ['rope_theta' => 10]]],
            'partial_rotary_factor (0.5)' => ['partial_rotary_factor' => 0.5],
            'rope_interleaved (true)' => ['rope_interleaved' => true],
            'sliding_window (4)' => ['sliding_window' => 4],
            'may hold only' => ['layer_types' => ['full_attention', 'linear_attention']],
            'each of the 2 layers' => ['layer_types' => ['full_attention']],
            'needs a sliding_window' => ['layer_types' => ['full_attention', 'sliding_attention']],
            'lack model.layers.0.self_attn.q_proj.bias' => ['attention_bias' => true],
            'has the shape [48,32], but config.json implies [64,32]' => ['intermediate_size' => 64],
        ];
        foreach ($config as $message => $entries) {
            yield $message => ['config.json', $entries, $message];
        }
        $generation = [
            'num_beams (4)' => ['num_beams' => 4],
            'suppress_tokens ([7])' => ['suppress_tokens' => [7]],
            'forced_eos_token_id (0)' => ['forced_eos_token_id' => 0],
            'repetition_penalty (0)' => ['repetition_penalty' => 0],
            'eos_token_id ("end")' => ['eos_token_id' => 'end'],
        ];
        foreach ($generation as $message => $entries) {
            yield $message => ['generation_config.json', $entries, $message];
        }
    }

    /**
     * @dataProvider refusals
     * @param array<mixed> $entries
     */
    public function testRefusesASettingByName(string $file, array $entries, string $message): void
    {
        $files = ModelFiles::open(TinyModels::changed([$file => $entries]));
        $this->expectException(ModelException::class);
        $this->expectExceptionMessage($message);
        Writer::load($files);
    }

    public function testRefusesWeightsThatAreIntegers(): void
    {
        $folder = TinyModels::changed([]);
        $weights = NDArray::loadAll("$folder/model.safetensors");
        $weights['lm_head.weight'] = $weights['lm_head.weight']->astype(DType::Int8);
        NDArray::saveAll("$folder/model.safetensors", $weights);
        $this->expectExceptionMessage('lm_head.weight is Int8');
        Writer::load(ModelFiles::open($folder));
    }

    public function testRefusesToComputeInIntegers(): void
    {
        $this->expectExceptionMessage('dtype must be a type of real floats, Int8 given');
        Writer::load(ModelFiles::open(TinyModels::folder('llama')), DType::Int8);
    }

    public function testReadsHowToGenerate(): void
    {
        $read = fn (array $generation): GenerationSettings => GenerationSettings::load(ModelFiles::open(
            TinyModels::changed(['config.json' => ['eos_token_id' => 2], 'generation_config.json' => $generation]),
        ));
        $this->assertEquals(new GenerationSettings([2]), $read(['num_beams' => 1, 'typical_p' => 1.0]));
        $this->assertEquals(
            new GenerationSettings([0, 5], 1.1, 20),
            $read(['eos_token_id' => [0, 5], 'repetition_penalty' => 1.1, 'top_k' => 20]),
        );
    }
}
