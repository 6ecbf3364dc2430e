<?php

// Groups a table's rows with Lloyd's k-means, and compares the groups with the labels: kmeans.php TABLE [K]

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/lib/table.php';

[$points, $labels] = split_table(read_table($argv[1] ?? stop('Usage: kmeans.php TABLE [K]')));
$k = (int) ($argv[2] ?? 10);
($k >= 1 && $k <= count($points)) || stop('K must be between 1 and ' . count($points));

$centres = $points[":$k"];
for ($round = 1; $round <= 100; $round++) {
    // One kernel: the [rows, k, features] differences are never stored.
    $distances = (($points[':, None'] - $centres) ** 2)->sum(-1);
    $members = $distances->argmin(1)->eq(NDArray::arange($k)[':, None'])->astype(DType::Float32);
    $sizes = $members->sum(1, keepdims: true);
    [$previous, $centres] = [$centres, $sizes->gt(0)->where($members->matmul($points) / $sizes, $centres)];
    if ($centres->eq($previous)->all()->item()) {
        break;
    }
}

$labelled = $labels[':, None']->eq(NDArray::arange($labels->max()->item() + 1));
$agreeing = $members->matmul($labelled)->max(1)->sum()->item();
printf("%d rounds, squared distance %.0f\n", min($round, 100), $distances->min(1)->sum()->item());
printf("%.1f%% of the rows have their group's commonest label\n", 100 * $agreeing / count($points));
