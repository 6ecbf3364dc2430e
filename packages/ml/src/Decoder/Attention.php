<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use Closure;
use OpenCL\DType;
use OpenCL\NDArray;
use OpenCL\NN;

/** The half of a layer in which each token looks at those before it. */
final class Attention
{
    private readonly Closure $norm;
    private readonly Closure $query;
    private readonly Closure $key;
    private readonly Closure $value;
    private readonly Closure $output;
    private readonly ?Closure $queryNorm;
    private readonly ?Closure $keyNorm;

    public function __construct(private readonly Settings $settings, Parts $parts, private readonly int $layer)
    {
        $name = "model.layers.$layer.self_attn";
        $width = $settings->width;
        $queryWidth = $settings->heads * $settings->depth;
        $keyWidth = $settings->keyHeads * $settings->depth;

        $this->norm = $parts->norm("model.layers.$layer.input_layernorm", $width);
        $this->query = $parts->linear("$name.q_proj", $width, $queryWidth, $settings->inputBias);
        $this->key = $parts->linear("$name.k_proj", $width, $keyWidth, $settings->inputBias);
        $this->value = $parts->linear("$name.v_proj", $width, $keyWidth, $settings->inputBias);
        $this->output = $parts->linear("$name.o_proj", $queryWidth, $width, $settings->outputBias);
        $this->queryNorm = $settings->headNorms ? $parts->norm("$name.q_norm", $settings->depth) : null;
        $this->keyNorm = $settings->headNorms ? $parts->norm("$name.k_norm", $settings->depth) : null;
    }

    /**
     * @param NDArray $x `[tokens, width]`, for the tokens that follow those of the cache
     * @param Closure(NDArray): NDArray $rotate gives them their positions
     */
    public function __invoke(NDArray $x, Closure $rotate, Cache $cache): NDArray
    {
        $count = count($x);
        $byHead = [$count, -1, $this->settings->depth];
        $x = ($this->norm)($x);
        $queries = ($this->query)($x)->reshape($byHead);
        $keys = ($this->key)($x)->reshape($byHead);
        $values = ($this->value)($x)->reshape($byHead);
        if ($this->settings->headNorms) {
            $queries = ($this->queryNorm)($queries);
            $keys = ($this->keyNorm)($keys);
        }
        $queries = $rotate($queries);
        [$keys, $values] = $cache->extend($this->layer, $rotate($keys), $values);

        // Leave out what lies before the window of the first new token.
        $window = $this->settings->windows[$this->layer];
        if ($window !== null) {
            $first = max(0, $cache->length() + 1 - $window);
            [$keys, $values] = [$keys["$first:"], $values["$first:"]];
        }
        $mixed = NN::attention(
            $queries->transpose([1, 0, 2]),
            $keys->transpose([1, 0, 2]),
            $values->transpose([1, 0, 2]),
            mask: $count === 1 ? null : self::mask($count, count($keys), $window),
        );
        return ($this->output)($mixed->transpose([1, 0, 2])->reshape([$count, -1]));
    }

    /** Which keys each query sees. The queries belong to the last of the keys' tokens. */
    private static function mask(int $queries, int $keys, ?int $window): NDArray
    {
        $queryPositions = NDArray::arange($keys - $queries, $keys, dtype: DType::Int32)->expandDims(1);
        $distances = $queryPositions - NDArray::arange($keys, dtype: DType::Int32);
        return $distances->ge(0) & $distances->lt(min($window ?? $keys, $keys));
    }
}
