<?php

declare(strict_types=1);

namespace OpenCL\ML\Embedding;

use OpenCL\DType;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;

/** Makes one vector from the vectors of a text's tokens. Several modes give their results side by side. */
final class Pooling
{
    /** Each mode, with the flag that older models set for it. */
    private const FLAGS = [
        'cls' => 'pooling_mode_cls_token',
        'max' => 'pooling_mode_max_tokens',
        'mean' => 'pooling_mode_mean_tokens',
        'mean_sqrt_len_tokens' => 'pooling_mode_mean_sqrt_len_tokens',
        'weightedmean' => 'pooling_mode_weightedmean_tokens',
        'lasttoken' => 'pooling_mode_lasttoken',
    ];

    /** @var non-empty-list<string> */
    public readonly array $modes;
    public readonly bool $includesPrompt;

    /** @param array<mixed> $config the module's config.json */
    public function __construct(array $config, string $model)
    {
        $flagged = array_keys(array_filter(self::FLAGS, fn (string $flag): bool => $config[$flag] ?? false));
        $this->modes = (array) ($config['pooling_mode'] ?? $flagged ?: 'mean');
        foreach ($this->modes as $mode) {
            if (!isset(self::FLAGS[$mode])) {
                throw new ModelException("$model has the pooling_mode \"$mode\", which is not supported");
            }
        }
        $this->includesPrompt = $config['include_prompt'] ?? true;
    }

    /**
     * @param NDArray $vectors [texts, tokens, width]
     * @param NDArray $isText [texts, tokens], with 0 for the padding at the end of a text
     * @param int $skipped how many tokens to leave out at the start of each text
     */
    public function apply(NDArray $vectors, NDArray $isText, int $skipped): NDArray
    {
        $vectors = $vectors->astype(DType::Float32);
        $positions = NDArray::arange($isText->shape[1]);
        $counts = ($isText->ne(0) & $positions->ge($skipped))->expandDims(-1);
        $sum = fn (NDArray $values): NDArray => $counts->where($values, 0)->sum(axis: 1);
        $number = $counts->sum(axis: 1)->astype(DType::Float32);
        $ranks = ($positions + 1)->astype(DType::Float32)->expandDims(-1);

        $pool = fn (string $mode): NDArray => match ($mode) {
            'cls' => $vectors[":, $skipped"],
            'max' => $counts->where($vectors, -INF)->max(axis: 1),
            'mean' => $sum($vectors) / $number,
            'mean_sqrt_len_tokens' => $sum($vectors) / $number->sqrt(),
            'weightedmean' => $sum($vectors * $ranks) / $sum($ranks),
            'lasttoken' => $sum($vectors * $ranks->eq($number->expandDims(1) + $skipped)->astype(DType::Float32)),
        };
        return NDArray::concat(array_map($pool, $this->modes), axis: 1);
    }
}
