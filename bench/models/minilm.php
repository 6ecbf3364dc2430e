<?php

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\ML\Embedding\Pooling;
use OpenCL\ML\Encoder\Encoder;
use OpenCL\ML\Encoder\Settings;
use OpenCL\ML\Weights;
use OpenCL\NDArray;

require_once __DIR__ . '/../../packages/ml/autoload.php';

/**
 * What an Embedder does for MiniLM once the text is tokens.
 *
 * @param array<string, mixed> $config
 * @param array<string, NDArray> $weights
 * @return Closure(NDArray, NDArray): NDArray takes the ids and the mask
 */
function minilm(array $config, array $weights, DType $dtype = DType::Float32): Closure
{
    $weights = array_map(fn (NDArray $weight): NDArray => $weight->astype($dtype)->eval(), $weights);
    $encoder = new Encoder(new Settings($config, 'MiniLM'), new Weights($weights, 'MiniLM'), 'MiniLM');
    $pooling = new Pooling([], 'MiniLM');
    return function (NDArray $ids, NDArray $mask) use ($encoder, $pooling): NDArray {
        $tokenVectors = $encoder->forward(['input_ids' => $ids, 'attention_mask' => $mask]);
        return $pooling->apply($tokenVectors, $mask, 0)->normalize();
    };
}
