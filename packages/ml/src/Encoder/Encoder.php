<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

use Closure;
use OpenCL\DType;
use OpenCL\ML\Activation;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\ML\Weights;
use OpenCL\NDArray;
use OpenCL\NN;

/** BERT and its relatives, which turn each token of a text into a vector. */
final class Encoder
{
    /** The length of a token's vector. */
    public readonly int $width;
    public readonly InputForm $inputForm;

    private readonly string $prefix;
    /** @var Closure(NDArray): NDArray */
    private readonly Closure $activate;

    public function __construct(public readonly Settings $settings, public readonly Weights $weights, string $model)
    {
        $hasPrefix = $weights->has($settings->family->prefix() . 'embeddings.word_embeddings.weight');
        $this->prefix = $hasPrefix ? $settings->family->prefix() : '';
        $this->activate = Activation::named($settings->activation, $model);
        [$positions, $this->width] = $this->weight('embeddings.position_embeddings.weight')->shape;
        $this->inputForm = new InputForm(
            maxTokens: $settings->family->countsFromPadding() ? $positions - $settings->paddingId - 1 : $positions,
            hasTokenTypes: $settings->family === Family::Bert,
        );
    }

    /** Whether the model has an architecture that is written here, and its weights in safetensors. */
    public static function supports(ModelFiles $files): bool
    {
        $config = $files->optionalJson('config.json');
        try {
            $settings = new Settings($config, $files->name);
            Activation::named($settings->activation, $files->name);
        } catch (ModelException) {
            return false;
        }
        return $files->has('model.safetensors') || $files->has('model.safetensors.index.json');
    }

    /** @param DType|null $dtype the type to compute in; `Float32` if null */
    public static function load(ModelFiles $files, ?DType $dtype): self
    {
        // The settings come first, so that a model that is refused is not downloaded.
        $settings = new Settings($files->json('config.json'), $files->name);
        return new self($settings, Weights::load($files, $dtype ?? DType::Float32), $files->name);
    }

    /**
     * @param array{input_ids: NDArray, attention_mask: NDArray, token_type_ids?: NDArray} $tokens each [texts, tokens]
     * @return NDArray [texts, tokens, width]
     */
    public function forward(array $tokens): NDArray
    {
        $x = $this->embeddings($tokens);
        $mask = $this->attentionMask($tokens['attention_mask']);
        for ($layer = 0; $layer < $this->settings->layers; $layer++) {
            $names = $this->settings->family->layerNames($layer);
            $attended = $this->linear($this->attend($x, $mask, $names), $names['output']);
            $x = $this->norm($x + $attended, $names['attentionNorm']);
            $hidden = ($this->activate)($this->linear($x, $names['expand']));
            $x = $this->norm($x + $this->linear($hidden, $names['contract']), $names['outputNorm']);
        }
        return $x;
    }

    /** @param array{input_ids: NDArray, attention_mask: NDArray, token_type_ids?: NDArray} $tokens */
    private function embeddings(array $tokens): NDArray
    {
        $ids = $tokens['input_ids'];
        $x = $this->weight('embeddings.word_embeddings.weight')->take($ids, axis: 0);

        $types = $this->weights->optional("{$this->prefix}embeddings.token_type_embeddings.weight");
        if ($types !== null) {
            $x += isset($tokens['token_type_ids']) ? $types->take($tokens['token_type_ids'], axis: 0) : $types[0];
        }

        $positions = $this->weight('embeddings.position_embeddings.weight');
        if ($this->settings->family->countsFromPadding()) {
            $isText = $ids->ne($this->settings->paddingId);
            $x += $positions->take($isText->cumsum(axis: 1) * $isText + $this->settings->paddingId, axis: 0);
        } else {
            $x += $positions[":{$ids->shape[1]}"];
        }
        return $this->norm($x, 'embeddings.LayerNorm');
    }

    /** Hides the padding from every query, in a shape that broadcasts to [texts, heads, queries, keys]. */
    private function attentionMask(NDArray $isText): NDArray
    {
        $isVisible = $isText->ne(0)->expandDims([1, 2]);
        if ($this->settings->family !== Family::MpNet) {
            return $isVisible->eval();
        }
        $bias = RelativePositions::bias($this->weight('encoder.relative_attention_bias.weight'), $isText->shape[1]);
        return $isVisible->where($bias, -INF)->eval();
    }

    /** @param array<string, string> $names */
    private function attend(NDArray $x, NDArray $mask, array $names): NDArray
    {
        [$texts, $tokens] = $x->shape;
        $heads = fn (string $part): NDArray => $this->linear($x, $names[$part])
            ->reshape([$texts, $tokens, $this->settings->heads, -1])
            ->transpose([0, 2, 1, 3]);
        return NN::attention($heads('query'), $heads('key'), $heads('value'), mask: $mask)
            ->transpose([0, 2, 1, 3])
            ->reshape($x->shape);
    }

    private function linear(NDArray $x, string $name): NDArray
    {
        return NN::linear($x, $this->weight("$name.weight"), $this->weight("$name.bias"));
    }

    private function norm(NDArray $x, string $name): NDArray
    {
        // Weights that came from TensorFlow, such as Google's own BERT, have the other pair of names.
        $scale = $this->weights->optional("$this->prefix$name.gamma") ?? $this->weight("$name.weight");
        $shift = $this->weights->optional("$this->prefix$name.beta") ?? $this->weight("$name.bias");
        return NN::layerNorm($x, $scale, $shift, eps: $this->settings->normEpsilon);
    }

    private function weight(string $name): NDArray
    {
        return $this->weights->get($this->prefix . $name);
    }
}
