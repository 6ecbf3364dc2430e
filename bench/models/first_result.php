<?php

// Loads a model, embeds 13 tokens, and ends: first_result.php CONFIG_AS_JSON WEIGHTS

declare(strict_types=1);

require __DIR__ . '/../../examples/models/Bert.php';

$bert = new Models\Bert(json_decode($argv[1], true), OpenCL\NDArray::loadAll($argv[2]));
$squares = array_map(fn (float $value): float => $value ** 2, $bert->embed([range(0, 12)])->toArray()[0]);
exit(abs(array_sum($squares) - 1) < 1e-4 ? 0 : 1);
