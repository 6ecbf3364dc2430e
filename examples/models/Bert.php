<?php

declare(strict_types=1);

namespace Models;

use OpenCL\DType;
use OpenCL\NDArray;
use OpenCL\NN;
use RuntimeException;

/** BERT's encoder with mean pooling, as in all-MiniLM-L6-v2 and e5-small-v2. */
final class Bert
{
    /** @var array<string, NDArray> */
    private array $weights;

    /**
     * @param array<string, mixed> $config the model's config.json
     * @param array<string, NDArray> $weights its model.safetensors
     */
    public function __construct(private readonly array $config, array $weights, DType $dtype = DType::Float32)
    {
        if (($config['model_type'] ?? '') !== 'bert' || !isset($weights['embeddings.word_embeddings.weight'])) {
            throw new RuntimeException('The model is not a BertModel');
        }
        if ($config['hidden_act'] !== 'gelu') {
            throw new RuntimeException("The model's activation is $config[hidden_act], and only gelu is written here");
        }
        $this->weights = array_map(fn (NDArray $weight): NDArray => $weight->astype($dtype)->eval(), $weights);
    }

    /**
     * @param non-empty-list<list<int>> $texts the tokens of each, in any lengths
     * @return NDArray a Float32 row of length 1 for each text
     */
    public function embed(array $texts): NDArray
    {
        $longest = max(array_map(count(...), $texts));
        $pad = fn (array $row, int|bool $filler): array => array_pad($row, $longest, $filler);
        return $this->forward(
            NDArray::from(array_map(fn (array $ids): array => $pad($ids, 0), $texts)),
            NDArray::from(array_map(fn (array $ids): array => $pad(array_fill(0, count($ids), true), false), $texts)),
        );
    }

    /** Both arrays are [texts, tokens], and the mask is false for padding. */
    public function forward(NDArray $ids, NDArray $mask): NDArray
    {
        $x = $this->weights['embeddings.word_embeddings.weight']->take($ids, axis: 0)
            + $this->weights['embeddings.token_type_embeddings.weight'][0]
            + $this->weights['embeddings.position_embeddings.weight'][":{$ids->shape[1]}"];
        $x = $this->norm($x, 'embeddings');

        for ($i = 0; $i < $this->config['num_hidden_layers']; $i++) {
            $layer = "encoder.layer.$i";
            $mixed = $this->attend($x, $mask, "$layer.attention.self");
            $x = $this->norm($x + $this->linear($mixed, "$layer.attention.output.dense"), "$layer.attention.output");
            $hidden = NN::gelu($this->linear($x, "$layer.intermediate.dense"));
            $x = $this->norm($x + $this->linear($hidden, "$layer.output.dense"), "$layer.output");
        }
        // The sum points the same way as the mean.
        return $mask->expandDims(-1)->where($x, 0)->sum(axis: 1, dtype: DType::Float32)->normalize();
    }

    private function attend(NDArray $x, NDArray $mask, string $name): NDArray
    {
        [$texts, $tokens] = $x->shape;
        $heads = fn (string $part): NDArray => $this->linear($x, "$name.$part")
            ->reshape([$texts, $tokens, $this->config['num_attention_heads'], -1])
            ->transpose([0, 2, 1, 3]);
        return NN::attention($heads('query'), $heads('key'), $heads('value'), mask: $mask->expandDims([1, 2]))
            ->transpose([0, 2, 1, 3])
            ->reshape($x->shape);
    }

    private function linear(NDArray $x, string $name): NDArray
    {
        return NN::linear($x, $this->weights["$name.weight"], $this->weights["$name.bias"]);
    }

    private function norm(NDArray $x, string $name): NDArray
    {
        [$weight, $bias] = [$this->weights["$name.LayerNorm.weight"], $this->weights["$name.LayerNorm.bias"]];
        return NN::layerNorm($x, $weight, $bias, eps: $this->config['layer_norm_eps']);
    }
}
