<?php

declare(strict_types=1);

namespace Models;

use Generator;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\NDArray;
use OpenCL\NN;
use RuntimeException;

require_once __DIR__ . '/../../packages/ml/autoload.php';

/** GPT-2 and distilgpt2. */
final class Gpt2
{
    /** @var array<string, NDArray> */
    private array $weights;

    /**
     * @param array<string, mixed> $config the model's config.json
     * @param array<string, NDArray> $weights its model.safetensors
     */
    public function __construct(private readonly array $config, array $weights)
    {
        ($config['model_type'] ?? '') === 'gpt2' || throw new RuntimeException('The model is not a GPT-2');
        $this->weights = array_combine(preg_replace('/^transformer\./', '', array_keys($weights)), $weights);
    }

    public static function load(string $model): self
    {
        $files = ModelFiles::open($model);
        return new self($files->json('config.json'), NDArray::loadAll($files->path('model.safetensors'), map: true));
    }

    /**
     * Continues with the likeliest token, up to `$count` times. It stops where the text or the model's window ends.
     *
     * @param list<int> $prompt
     * @return Generator<int>
     */
    public function generate(array $prompt, int $count): Generator
    {
        $ids = $prompt ?: [$this->config['bos_token_id']];
        [$length, $window] = [count($ids), $this->config['n_positions']];
        $length < $window || throw new RuntimeException("The prompt has $length tokens, and must have under $window");
        for ($cache = [], $left = min($count, $window - $length); $left > 0; $left--) {
            $ids = [$this->forward($ids, $cache)->argmax()->item()];
            if ($ids[0] === $this->config['eos_token_id']) {
                return;
            }
            yield $ids[0];
        }
    }

    /**
     * The logits of the token that follows.
     *
     * @param list<int> $ids the whole prompt at first, and then one token a call
     * @param array<int, array{NDArray, NDArray}> $cache each layer's keys and values so far; starts empty
     */
    public function forward(array $ids, array &$cache): NDArray
    {
        $start = $cache ? count($cache[0][0]) : 0;
        $x = $this->weights['wte.weight']->take($ids, axis: 0)
            + $this->weights['wpe.weight']["$start:" . ($start + count($ids))];

        for ($i = 0; $i < $this->config['n_layer']; $i++) {
            [$q, $k, $v] = $this->linear($this->norm($x, "h.$i.ln_1"), "h.$i.attn.c_attn")->split(3, axis: 1);
            if ($start > 0) {
                [$k, $v] = [NDArray::concat([$cache[$i][0], $k]), NDArray::concat([$cache[$i][1], $v])];
            }
            $cache[$i] = [$k, $v];
            // A single new token may see all that is in the cache.
            $mixed = NN::attention($this->heads($q), $this->heads($k), $this->heads($v), causal: $start === 0);
            $x += $this->linear($mixed->transpose([1, 0, 2])->reshape($x->shape), "h.$i.attn.c_proj");
            $hidden = NN::gelu($this->linear($this->norm($x, "h.$i.ln_2"), "h.$i.mlp.c_fc"), approximate: 'tanh');
            $x += $this->linear($hidden, "h.$i.mlp.c_proj");
        }
        return NN::linear($this->norm($x[-1], 'ln_f'), $this->weights['wte.weight']);
    }

    /** From [tokens, width] to [heads, tokens, depth]. */
    private function heads(NDArray $x): NDArray
    {
        return $x->reshape([count($x), $this->config['n_head'], -1])->transpose([1, 0, 2]);
    }

    /** GPT-2 stores its weights as [inputs, outputs]. */
    private function linear(NDArray $x, string $name): NDArray
    {
        return $x->matmul($this->weights["$name.weight"]) + $this->weights["$name.bias"];
    }

    private function norm(NDArray $x, string $name): NDArray
    {
        $eps = $this->config['layer_norm_epsilon'];
        return NN::layerNorm($x, $this->weights["$name.weight"], $this->weights["$name.bias"], eps: $eps);
    }
}
