<?php

// Prices, options and portfolios. The twins are in finance.py.

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, Linalg, NDArray};

/** @return list<NDArray> each price path's largest fall from an earlier peak */
function drawdown(NDArray $returns): array
{
    $prices = $returns->cumsum(axis: 1)->exp();
    $peaks = $prices->scanWith('max(a, b)', axis: 1);
    return [(1 - $prices / $peaks)->max(axis: 1)];
}

Program::add(drawdown(...), fn (Draw $draw) => [
    'returns' => $draw->normal([$draw->size(100_000, 12_000, 50), 252], DType::Float64, 0.01),
]);

/** @return list<NDArray> each fund's mean distance below its peak, and its final wealth, with a row for each day */
function underwater(NDArray $returns): array
{
    $wealth = (1 + $returns)->cumprod(axis: 0);
    $peaks = $wealth->scanWith('max(a, b)', axis: 0);
    return [(1 - $wealth / $peaks)->mean(axis: 0), $wealth[-1]];
}

Program::add(underwater(...), fn (Draw $draw) => [
    'returns' => $draw->normal([$draw->size(2500, 1000, 40), $draw->size(12_000, 3000, 30)], DType::Float32, 0.01),
]);

/** @return list<NDArray> the best profit from one purchase and one later sale, in one long series of ticks */
function best_trade(NDArray $changes): array
{
    $prices = 100 + $changes->cumsum();
    $cheapest = $prices->scanWith('min(a, b)');
    return [($prices - $cheapest)->max()];
}

Program::add(best_trade(...), fn (Draw $draw) => [
    'changes' => $draw->normal([$draw->size(20_000_000, 3_000_000, 3000)], DType::Float64, 0.001),
]);

/** @return list<NDArray> the prices of European calls and puts */
function black_scholes(NDArray $spot, NDArray $strike, NDArray $years): array
{
    [$rate, $volatility] = [0.03, 0.25];
    $cdf = fn (NDArray $x) => 0.5 * (1 + ($x / M_SQRT2)->erf());
    $spread = $volatility * $years->sqrt();
    $d1 = (($spot / $strike)->log() + ($rate + $volatility ** 2 / 2) * $years) / $spread;
    $discounted = $strike * (-$rate * $years)->exp();
    $call = $spot * $cdf($d1) - $discounted * $cdf($d1 - $spread);
    return [$call, $call - $spot + $discounted];
}

Program::add(black_scholes(...), fn (Draw $draw) => [
    'spot' => $draw->uniform([$options = $draw->size(12_000_000, 1_000_000, 1000)], DType::Float64, 50, 150),
    'strike' => $draw->uniform([$options], DType::Float64, 50, 150),
    'years' => $draw->uniform([$options], DType::Float64, 0.1, 3),
]);

/** @return list<NDArray> by Monte Carlo, the price of an option on the mean price, for each strike */
function asian_option(NDArray $shocks, NDArray $strikes): array
{
    $paths = 100 * (0.0001 + 0.02 * $shocks)->cumsum(axis: 1)->exp();
    $payoffs = ($paths->mean(axis: 1, keepdims: true) - $strikes)->maximum(0);
    return [$payoffs->mean(axis: 0) * exp(-0.03)];
}

Program::add(asian_option(...), fn (Draw $draw) => [
    'shocks' => $draw->normal([$draw->size(600_000, 50_000, 200), 100], DType::Float32),
    'strikes' => NDArray::linspace(80, 120, 21, dtype: DType::Float32),
]);

/** @return list<NDArray> each portfolio's loss that 1% of the scenarios exceed, and its mean excess over that */
function value_at_risk(NDArray $holdings, NDArray $scenarios): array
{
    $losses = -$holdings->matmul($scenarios->transpose());
    $limit = $losses->quantile(0.99, axis: 1, keepdims: true);
    return [$limit, ($losses - $limit)->maximum(0)->mean(axis: 1) / 0.01];
}

Program::add(value_at_risk(...), fn (Draw $draw) => [
    'holdings' => $draw->uniform([$draw->size(1000, 150, 9), $assets = $draw->size(500, 200, 20)], DType::Float64),
    'scenarios' => $draw->normal([$draw->size(10_000, 5000, 300), $assets], DType::Float64, 0.01),
]);

/** @return list<NDArray> each stock's yearly volatility over the last 21 days */
function rolling_volatility(NDArray $prices): array
{
    $returns = $prices->log()->diff(axis: 1);
    return [$returns->slidingWindow(21, axis: 1)->std(axis: -1, ddof: 1) * sqrt(252)];
}

Program::add(rolling_volatility(...), fn (Draw $draw) => [
    'prices' => $draw->uniform([$draw->size(3000, 400, 9), $draw->size(2500, 1200, 60)], DType::Float64, 95, 105),
]);

/** @return list<NDArray> for each client, the weights of least variance among the 24 assets that the client holds */
function minimum_variance(NDArray $returns, NDArray $held): array
{
    $own = $returns[$held];
    $centred = $own - $own->mean(axis: 2, keepdims: true);
    $covariance = $centred->matmul($centred->matrixTranspose()) / $own->shape[2] + 1e-5 * NDArray::eye(24);
    $weights = Linalg::solve($covariance, NDArray::ones([24, 1]))->squeeze(-1);
    return [$weights / $weights->sum(axis: 1, keepdims: true)];
}

Program::add(minimum_variance(...), fn (Draw $draw) => [
    'returns' => $draw->normal([3000, 60], DType::Float64, 0.01),
    'held' => $draw->below([$draw->size(20_000, 1500, 20), 24], 3000),
]);
