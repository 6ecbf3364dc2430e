<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

use OpenCL\ML\ModelException;

/** What an encoder's config.json says. A setting that cannot be obeyed is refused by name. */
final class Settings
{
    /** The settings that change the result, with the only value of each that is supported. */
    private const FIXED = [
        'position_embedding_type' => 'absolute',
        'is_decoder' => false,
        'add_cross_attention' => false,
        'pruned_heads' => [],
        'quantization_config' => null,
        // This names Python code that replaces the architecture's own.
        'auto_map' => [],
    ];

    public readonly Family $family;
    public readonly int $layers;
    public readonly int $heads;
    public readonly string $activation;
    public readonly float $normEpsilon;
    public readonly int $paddingId;

    /** @param array<mixed> $config */
    public function __construct(array $config, string $model)
    {
        $type = $config['model_type'] ?? null;
        $known = implode(', ', array_column(Family::cases(), 'value'));
        $advice = "Supported are $known, and any model with an onnx/model.onnx";
        $this->family = Family::tryFrom(is_string($type) ? $type : '')
            ?? throw new ModelException("$model has the model_type " . json_encode($type) . ". $advice");

        foreach (self::FIXED as $setting => $supported) {
            if (($config[$setting] ?? $supported) !== $supported) {
                $value = json_encode($config[$setting]);
                throw new ModelException("$model sets $setting to $value, which is not supported");
            }
        }

        // DistilBERT has names of its own. The defaults are those of transformers.
        $isDistilBert = $this->family === Family::DistilBert;
        $this->layers = $config['num_hidden_layers'] ?? $config['n_layers'] ?? ($isDistilBert ? 6 : 12);
        $this->heads = $config['num_attention_heads'] ?? $config['n_heads'] ?? 12;
        $this->activation = $config[$isDistilBert ? 'activation' : 'hidden_act'] ?? 'gelu';
        $this->normEpsilon = $isDistilBert ? 1e-12 : $config['layer_norm_eps'] ?? 1e-12;
        // MPNet's code has the id written into it.
        $this->paddingId = $this->family === Family::MpNet ? 1 : $config['pad_token_id'] ?? 1;
    }
}
