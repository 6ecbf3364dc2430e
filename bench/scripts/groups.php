<?php

declare(strict_types=1);

use OpenCL\NDArray;

$rows = array_map(fn (int $i): array => [$i * $i % 37, $i * 7919 % 1000 / 4], range(1, 1000));
$table = NDArray::from($rows);
[$totals, $groups] = $table[':, 1']->sumBy($table[':, 0']->astype(OpenCL\DType::Int64))->topk(3);
echo implode(' ', $groups->toArray()), ' ', (int) $totals->sum()->item(), "\n";
