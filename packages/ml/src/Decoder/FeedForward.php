<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use Closure;
use OpenCL\ML\Activation;
use OpenCL\NDArray;

/** The half of a layer that works on each token alone. */
final class FeedForward
{
    private readonly Closure $norm;
    private readonly Closure $gate;
    private readonly Closure $up;
    private readonly Closure $down;
    /** @var Closure(NDArray): NDArray */
    private readonly Closure $activate;

    public function __construct(Settings $settings, Parts $parts, int $layer)
    {
        $name = "model.layers.$layer.mlp";
        $this->norm = $parts->norm("model.layers.$layer.post_attention_layernorm", $settings->width);
        $this->gate = $parts->linear("$name.gate_proj", $settings->width, $settings->innerWidth, $settings->mlpBias);
        $this->up = $parts->linear("$name.up_proj", $settings->width, $settings->innerWidth, $settings->mlpBias);
        $this->down = $parts->linear("$name.down_proj", $settings->innerWidth, $settings->width, $settings->mlpBias);
        $this->activate = Activation::named($settings->activation, $settings->model);
    }

    public function __invoke(NDArray $x): NDArray
    {
        $x = ($this->norm)($x);
        // For a single token, the host computes these two products faster apart than fused with what follows.
        $gate = ($this->gate)($x)->eval();
        $up = ($this->up)($x)->eval();
        return ($this->down)(($this->activate)($gate) * $up);
    }
}
