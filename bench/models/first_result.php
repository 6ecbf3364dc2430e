<?php

// Loads a model, embeds 13 tokens, and ends: first_result.php CONFIG_AS_JSON WEIGHTS

declare(strict_types=1);

require __DIR__ . '/minilm.php';

$embed = minilm(json_decode($argv[1], true), OpenCL\NDArray::loadAll($argv[2]));
$vectors = $embed(OpenCL\NDArray::arange(13)->expandDims(0), OpenCL\NDArray::ones([1, 13], OpenCL\DType::Bool));
$squares = array_map(fn (float $value): float => $value ** 2, $vectors->toArray()[0]);
exit(abs(array_sum($squares) - 1) < 1e-4 ? 0 : 1);
