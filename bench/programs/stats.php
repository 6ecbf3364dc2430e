<?php

// Estimates, clusters and tables. The twins are in stats.py, as Python has its own statistics module.

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, Linalg, NDArray, NN};

/** @return list<NDArray> the centres after five rounds of assigning points to the nearest, and taking means */
function k_means(NDArray $points, NDArray $centres): array
{
    for ($round = 0; $round < 5; $round++) {
        $nearest = $points->cdist($centres)->argmin(axis: 1);
        $centres = $points->meanBy($nearest, count($centres));
    }
    return [$centres];
}

// The clusters lie far apart, so that rounding decides no point's centre.
Program::add(k_means(...), function (Draw $draw): array {
    $true = $draw->normal([$clusters = $draw->size(100, 40, 5), 32], DType::Float32, 3);
    $cluster = $draw->below([$count = $draw->size(1_000_000, 80_000, 500)], $clusters);
    return [
        'points' => $true[$cluster] + $draw->normal([$count, 32], DType::Float32, 0.5),
        'centres' => $true + $draw->normal([$clusters, 32], DType::Float32, 0.5),
    ];
});

/** @return list<NDArray> the means and variances of a mixture of equally likely Gaussians, after ten rounds of EM */
function gaussian_mixture(NDArray $samples, NDArray $means): array
{
    $x = $samples[':, None'];
    $variances = $means->onesLike();
    for ($round = 0; $round < 10; $round++) {
        $shares = NN::softmax(-0.5 * (($x - $means) ** 2 / $variances + $variances->log()), axis: 1);
        $totals = $shares->sum(axis: 0);
        $means = ($shares * $x)->sum(axis: 0) / $totals;
        $variances = ($shares * ($x - $means) ** 2)->sum(axis: 0) / $totals;
    }
    return [$means, $variances];
}

Program::add(gaussian_mixture(...), fn (Draw $draw) => [
    'samples' => $draw->normal([$count = $draw->size(2_000_000, 60_000, 500)], DType::Float64)
        + 3 * $draw->below([$count], 5),
    'means' => NDArray::linspace(1, 11, 5),
]);

/** @return list<NDArray> half a round of alternating least squares: each user's 32 factors, from the items rated */
function als(NDArray $items, NDArray $rated, NDArray $ratings): array
{
    $factors = $items[$rated];
    $gram = $factors->matrixTranspose()->matmul($factors) + 0.1 * NDArray::eye(32, dtype: DType::Float32);
    $right = $factors->matrixTranspose()->matmul($ratings['..., None']);
    return [Linalg::solve($gram, $right)->squeeze(-1)];
}

Program::add(als(...), fn (Draw $draw) => [
    'items' => $draw->normal([$items = $draw->size(50_000, 5000, 200), 32], DType::Float32, 0.2),
    'rated' => $draw->below($shape = [$draw->fixed(2 ** 15, 2 ** 11, 16), $draw->size(64, 64, 64)], $items),
    'ratings' => $draw->uniform($shape, DType::Float32, 1, 5),
]);

/** @return list<NDArray> the coefficients of a ridge regression by the normal equations, and its error */
function ridge(NDArray $x, NDArray $y): array
{
    $centred = $x - $x->mean(axis: 0);
    $gram = $centred->transpose()->matmul($centred) + NDArray::eye($x->shape[1]);
    $coefficients = Linalg::solve($gram, $centred->transpose()->matmul($y));
    return [$coefficients, (($centred->matmul($coefficients) - $y) ** 2)->mean()];
}

Program::add(ridge(...), fn (Draw $draw) => [
    'x' => $draw->normal([$rows = $draw->size(150_000, 25_000, 300), $draw->size(200, 100, 10)], DType::Float64),
    'y' => $draw->normal([$rows], DType::Float64),
]);

/** @return list<NDArray> a 95% interval for the mean, from resampled data */
function bootstrap(NDArray $values, NDArray $resamples): array
{
    return [$values[$resamples]->mean(axis: 1)->quantile([0.025, 0.975])];
}

Program::add(bootstrap(...), fn (Draw $draw) => [
    'values' => $draw->normal([$count = $draw->size(10_000, 4000, 50)], DType::Float64, 2, 10),
    'resamples' => $draw->below([$draw->size(4000, 1500, 40), $count], $count),
]);

/** @return list<NDArray> each sale's distance from the mean of its shop, in that shop's deviations */
function group_scores(NDArray $sales, NDArray $shop, int $shops): array
{
    $centred = $sales - $sales->meanBy($shop, $shops)[$shop];
    $deviations = ($centred ** 2)->meanBy($shop, $shops)->sqrt();
    return [$centred / $deviations[$shop]];
}

Program::add(group_scores(...), fn (Draw $draw) => [
    'shops' => $shops = $draw->size(5000, 1000, 10),
    'sales' => $draw->uniform([$rows = $draw->size(15_000_000, 2_000_000, 1000)], DType::Float64, 1, 500),
    'shop' => $draw->below([$rows], $shops),
]);

/** @return list<NDArray> a Gaussian kernel estimate of the density at each point of a grid */
function kernel_density(NDArray $samples, NDArray $grid): array
{
    $width = 0.1;
    $z = ($grid[':, None'] - $samples) / $width;
    return [(-0.5 * $z ** 2)->exp()->mean(axis: 1) / ($width * sqrt(2 * M_PI))];
}

Program::add(kernel_density(...), fn (Draw $draw) => [
    'samples' => $draw->normal([$draw->size(300_000, 10_000, 300)], DType::Float32),
    'grid' => NDArray::linspace(-4, 4, $draw->size(1000, 500, 30), dtype: DType::Float32),
]);

/** @return list<NDArray> timestamps in order, and the longest gap between them */
function sort_keys(NDArray $keys): array
{
    $sorted = $keys->sort();
    return [$sorted, $sorted->diff()->max()];
}

Program::add(sort_keys(...), fn (Draw $draw) => [
    'keys' => $draw->below([$draw->size(16_000_000, 700_000, 3000)], 2 ** 62),
]);

/** @return list<NDArray> Spearman's correlations of the columns */
function rank_correlation(NDArray $table): array
{
    $ranks = $table->argsort(axis: 0)->argsort(axis: 0);
    return [$ranks->corrcoef(rowvar: false)];
}

Program::add(rank_correlation(...), fn (Draw $draw) => [
    'table' => $draw->normal([$draw->size(100_000, 15_000, 200), $draw->size(60, 30, 6)], DType::Float64),
]);

/** @return list<NDArray> each query's mean distance to its ten nearest known points */
function outlier_scores(NDArray $queries, NDArray $known): array
{
    [$distances] = $queries->cdist($known)->topk(10, largest: false);
    return [$distances->mean(axis: 1)];
}

Program::add(outlier_scores(...), fn (Draw $draw) => [
    'queries' => $draw->normal([$draw->size(4000, 500, 20), 64], DType::Float32),
    'known' => $draw->normal([$draw->size(50_000, 15_000, 200), 64], DType::Float32),
]);
