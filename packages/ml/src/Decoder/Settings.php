<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

/** The config.json of a model of the Llama family. What it leaves out has the default that transformers gives it. */
final class Settings
{
    /** The defaults that differ among the model types. */
    private const DEFAULTS = [
        'llama' => ['max_position_embeddings' => 2048],
        'mistral' => ['max_position_embeddings' => 131072, 'num_key_value_heads' => 8, 'sliding_window' => 4096],
        'qwen2' => self::QWEN_DEFAULTS,
        'qwen3' => self::QWEN_DEFAULTS + ['head_dim' => 128],
    ];
    private const QWEN_DEFAULTS = [
        'max_position_embeddings' => 32768,
        'num_key_value_heads' => 32,
        'sliding_window' => 4096,
    ];
    private const UNSUPPORTED = [
        'quantization_config' => [],
        'per_layer_config' => [],
        'rope_interleaved' => false,
        'is_causal' => true,
    ];
    private const ACTIVATIONS = ['silu', 'swish', 'relu', 'gelu', 'gelu_new', 'gelu_pytorch_tanh'];

    public readonly int $vocabulary;
    public readonly int $width;
    public readonly int $innerWidth;
    public readonly int $layers;
    public readonly int $heads;
    public readonly int $keyHeads;
    /** The width of one head. */
    public readonly int $depth;
    /** The most tokens of a prompt and its reply together. */
    public readonly int $contextLength;
    public readonly float $epsilon;
    public readonly string $activation;
    public readonly bool $tiedEmbeddings;
    /** Whether the projections to queries, keys and values have biases. */
    public readonly bool $inputBias;
    /** Whether the projection after attention has one. */
    public readonly bool $outputBias;
    public readonly bool $mlpBias;
    /** Whether each head's queries and keys are normalized. */
    public readonly bool $headNorms;
    /** @var list<int|null> For each layer, how many of the latest tokens a token sees, itself included; null for all. */
    public readonly array $windows;
    public readonly Rotary $rotary;

    /** @param array<mixed> $json */
    public function __construct(array $json, public readonly string $model)
    {
        $source = "the config.json of $model";
        $type = (new Options($json, $source))->choice('model_type', array_keys(self::DEFAULTS));
        $config = new Options($json + self::DEFAULTS[$type], $source);
        $config->requireOff(self::UNSUPPORTED);
        self::requireLanguageModel($config, $type);

        $this->vocabulary = $config->int('vocab_size');
        $this->width = $config->int('hidden_size');
        $this->innerWidth = $config->int('intermediate_size');
        $this->layers = $config->int('num_hidden_layers');
        $this->heads = $config->int('num_attention_heads');
        $this->keyHeads = $config->int('num_key_value_heads', $this->heads);
        $this->depth = $config->int('head_dim', intdiv($this->width, $this->heads));
        if ($this->heads % $this->keyHeads !== 0) {
            $config->refuse('num_key_value_heads', 'must divide num_attention_heads');
        }
        if ($this->depth % 2 !== 0) {
            $config->refuse('head_dim', 'must be even');
        }

        $this->contextLength = $config->int('max_position_embeddings');
        $this->epsilon = $config->positive('rms_norm_eps', 1e-6);
        $this->activation = $config->choice('hidden_act', self::ACTIVATIONS, 'silu');
        $this->tiedEmbeddings = $config->bool('tie_word_embeddings');
        $this->outputBias = $type !== 'qwen2' && $config->bool('attention_bias');
        $this->inputBias = $type === 'qwen2' || $this->outputBias;
        $this->mlpBias = $config->bool('mlp_bias');
        $this->headNorms = $type === 'qwen3';
        $this->windows = $this->readWindows($config, $type);
        $this->rotary = new Rotary($config, $this->depth, $model);
    }

    /** The same model_type also serves classifiers and encoders, and models that bring Python code of their own. */
    private static function requireLanguageModel(Options $config, string $type): void
    {
        $expected = ucfirst($type) . 'ForCausalLM';
        foreach ($config->array('architectures') as $architecture) {
            if (!is_string($architecture) || strcasecmp($architecture, $expected) !== 0) {
                $config->refuse('architectures', "must be $expected");
            }
        }
        if (isset($config->array('auto_map')['AutoModelForCausalLM'])) {
            $config->refuse('auto_map', 'names Python code, which cannot be run');
        }
    }

    /** @return list<int|null> */
    private function readWindows(Options $config, string $type): array
    {
        if ($type === 'llama') {
            $config->requireOff(['sliding_window' => null]);
        }
        $isQwen = str_starts_with($type, 'qwen');
        $slides = $config->get('sliding_window') !== null && $config->bool('use_sliding_window', !$isQwen);
        $window = $slides ? $config->int('sliding_window') : null;
        $firstSliding = $isQwen ? $config->int('max_window_layers', 28, min: 0) : 0;

        $kinds = array_values($config->array('layer_types'));
        if ($kinds !== [] && count($kinds) !== $this->layers) {
            $config->refuse('layer_types', "must have an entry for each of the $this->layers layers");
        }
        $windows = [];
        for ($layer = 0; $layer < $this->layers; $layer++) {
            $windows[] = match ($kinds[$layer] ?? null) {
                null => $layer >= $firstSliding ? $window : null,
                'full_attention' => null,
                'sliding_attention' => $window ?? $config->refuse('layer_types', 'needs a sliding_window in use'),
                default => $config->refuse('layer_types', 'may hold only full_attention and sliding_attention'),
            };
        }
        return $windows;
    }
}
