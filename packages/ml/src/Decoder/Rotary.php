<?php

declare(strict_types=1);

namespace OpenCL\ML\Decoder;

use Closure;
use OpenCL\DType;
use OpenCL\NDArray;

/**
 * Rotary positions. A head's values form pairs, one value from each half. Each pair is turned by an angle, which is the
 * token's position times the pair's frequency.
 */
final class Rotary
{
    private readonly NDArray $frequencies;
    private readonly float $amplitude;

    public function __construct(Options $config, int $depth, string $model)
    {
        $rope = self::parameters($config, $model);
        $type = $rope->choice('rope_type', ['default', 'linear', 'llama3', 'yarn']);
        $theta = $rope->positive('rope_theta');

        $frequencies = [];
        for ($pair = 0; $pair < $depth / 2; $pair++) {
            $frequency = $theta ** (-2 * $pair / $depth);
            // Scaling stretches the context by slowing some pairs down: 0 is not at all, and 1 by the whole factor.
            $share = match ($type) {
                'default' => 0.0,
                'linear' => 1.0,
                'llama3' => self::llama3Share($rope, $frequency),
                'yarn' => self::yarnShare($rope, $pair, $depth),
            };
            $slowed = $type === 'default' ? $frequency : $frequency / $rope->positive('factor');
            $frequencies[] = (1 - $share) * $frequency + $share * $slowed;
        }
        $this->frequencies = NDArray::from($frequencies, DType::Float32);
        $this->amplitude = $type === 'yarn' ? self::yarnAmplitude($rope) : 1.0;
    }

    /**
     * Gives a function that turns `[tokens, heads, depth]`, for `$count` tokens from the position `$start` on.
     *
     * @return Closure(NDArray): NDArray
     */
    public function at(int $start, int $count): Closure
    {
        $positions = NDArray::arange($start, $start + $count, dtype: DType::Int32)->astype(DType::Float32);
        $angles = $positions->reshape([$count, 1, 1, 1]) * $this->frequencies;
        // The pair (a, b) becomes (a cos - b sin, b cos + a sin). All layers share these two tables.
        $cos = ($angles->cos() * $this->amplitude)->eval();
        $sin = ($angles->sin() * [[-$this->amplitude], [$this->amplitude]])->eval();

        return static function (NDArray $x) use ($cos, $sin): NDArray {
            // Each value is read twice, so it is computed first.
            $halves = $x->eval()->reshape([$x->shape[0], $x->shape[1], 2, -1]);
            $turned = $halves * $cos + $halves->flip(2) * $sin;
            return $turned->reshape($x->shape)->astype($x->dtype);
        };
    }

    /** Transformers 5 keeps all in rope_parameters. Older files have rope_theta, and rope_scaling beside it. */
    private static function parameters(Options $config, string $model): Options
    {
        $name = $config->array('rope_scaling') ? 'rope_scaling' : 'rope_parameters';
        $given = $config->array($name);
        if (isset($given['full_attention']) || isset($given['sliding_attention'])) {
            $config->refuse($name, 'must be the same for all layers');
        }
        $trainedLength = $config->get('original_max_position_embeddings')
            ?? $given['original_max_position_embeddings']
            ?? $config->get('max_position_embeddings');
        $values = ['original_max_position_embeddings' => $trainedLength] + $given + [
            'rope_type' => $given['type'] ?? 'default',
            'rope_theta' => $config->get('rope_theta') ?? 10000,
            'partial_rotary_factor' => $config->get('partial_rotary_factor'),
        ];
        $rope = new Options($values, "the rotary settings of $model");
        $rope->requireOff(['partial_rotary_factor' => 1, 'mrope_section' => []]);
        return $rope;
    }

    /** Slows the pairs that turned only a few times over the length that the model was trained on. */
    private static function llama3Share(Options $rope, float $frequency): float
    {
        $turns = $rope->int('original_max_position_embeddings') * $frequency / (2 * M_PI);
        return 1 - self::ramp($turns, $rope->positive('low_freq_factor'), $rope->positive('high_freq_factor'));
    }

    /** Does the same, but blends by the pair's number and not by its turns. */
    private static function yarnShare(Options $rope, int $pair, int $depth): float
    {
        $length = $rope->int('original_max_position_embeddings');
        $logTheta = log($rope->positive('rope_theta'));
        $pairWithTurns = fn (float $turns): float => fdiv($depth * log($length / ($turns * 2 * M_PI)), 2 * $logTheta);
        $first = $pairWithTurns($rope->positive('beta_fast', 32));
        $last = $pairWithTurns($rope->positive('beta_slow', 1));
        if ($rope->bool('truncate', true)) {
            [$first, $last] = [floor($first), ceil($last)];
        }
        return self::ramp($pair, max($first, 0), min($last, $depth - 1));
    }

    /** YaRN also lengthens queries and keys, which keeps attention sharp over more tokens. */
    private static function yarnAmplitude(Options $rope): float
    {
        $growth = 0.1 * log(max($rope->positive('factor'), 1));
        $default = $rope->get('mscale') && $rope->get('mscale_all_dim')
            ? (1 + $growth * $rope->positive('mscale')) / (1 + $growth * $rope->positive('mscale_all_dim'))
            : 1 + $growth;
        return $rope->positive('attention_factor', $default);
    }

    /** Rises from 0 at `$low` to 1 at `$high`. */
    private static function ramp(float $x, float $low, float $high): float
    {
        $span = ($high - $low) ?: 0.001;
        return max(0.0, min(1.0, ($x - $low) / $span));
    }
}
