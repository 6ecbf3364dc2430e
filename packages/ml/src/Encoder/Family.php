<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

/** The kinds of encoder that run here, by their `model_type`. They share one design, and name its parts differently. */
enum Family: string
{
    case Bert = 'bert';
    case Roberta = 'roberta';
    case XlmRoberta = 'xlm-roberta';
    case Camembert = 'camembert';
    case DistilBert = 'distilbert';
    case MpNet = 'mpnet';

    /** What begins the names of the encoder's weights in a model that also has a head. */
    public function prefix(): string
    {
        return match ($this) {
            self::Roberta, self::XlmRoberta, self::Camembert => 'roberta.',
            default => "$this->value.",
        };
    }

    /** Whether positions are counted from after the padding token's id, and not from 0. */
    public function countsFromPadding(): bool
    {
        return $this !== self::Bert && $this !== self::DistilBert;
    }

    /**
     * The names of one layer's weights.
     *
     * @return array{
     *     query: string, key: string, value: string, output: string, attentionNorm: string,
     *     expand: string, contract: string, outputNorm: string,
     * }
     */
    public function layerNames(int $layer): array
    {
        $parts = ['query', 'key', 'value', 'output', 'attentionNorm', 'expand', 'contract', 'outputNorm'];
        $names = match ($this) {
            self::DistilBert => [
                'attention.q_lin', 'attention.k_lin', 'attention.v_lin', 'attention.out_lin', 'sa_layer_norm',
                'ffn.lin1', 'ffn.lin2', 'output_layer_norm',
            ],
            self::MpNet => [
                'attention.attn.q', 'attention.attn.k', 'attention.attn.v', 'attention.attn.o', 'attention.LayerNorm',
                'intermediate.dense', 'output.dense', 'output.LayerNorm',
            ],
            default => [
                'attention.self.query', 'attention.self.key', 'attention.self.value', 'attention.output.dense',
                'attention.output.LayerNorm', 'intermediate.dense', 'output.dense', 'output.LayerNorm',
            ],
        };
        $stack = $this === self::DistilBert ? 'transformer' : 'encoder';
        return array_combine($parts, array_map(fn (string $name): string => "$stack.layer.$layer.$name", $names));
    }
}
