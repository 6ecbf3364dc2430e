<?php

// Sound and sensor readings. The twins are in signals.py.

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, FFT, NDArray};

/** @return list<NDArray> each clip's log energy in 80 bands, for frames of 400 samples that start 160 apart */
function spectrogram(NDArray $clips, NDArray $window, NDArray $bands): array
{
    $frames = $clips->slidingWindow(400, axis: 1)[':, ::160'];
    $power = FFT::rfft($frames * $window)->abs() ** 2;
    return [($power->matmul($bands) + 1e-6)->log()];
}

Program::add(spectrogram(...), fn (Draw $draw) => [
    'clips' => $draw->normal([$draw->size(128, 16, 2), $draw->size(160_000, 160_000, 2000)], DType::Float32),
    'window' => (NDArray::linspace(0, M_PI, 400, dtype: DType::Float32)->sin()) ** 2,
    'bands' => $draw->uniform([201, 80], DType::Float32),
]);

/** @return list<NDArray> each channel filtered, and its loudness */
function fir_filter(NDArray $channels, NDArray $taps): array
{
    $filtered = $channels->convolve($taps, 'valid');
    return [$filtered, ($filtered ** 2)->mean(axis: 1)->sqrt()];
}

Program::add(fir_filter(...), fn (Draw $draw) => [
    'channels' => $draw->normal([$draw->size(64, 8, 2), $draw->size(300_000, 100_000, 600)], DType::Float32),
    'taps' => $draw->normal([$draw->size(101, 101, 21)], DType::Float32, 0.1),
]);

/** @return list<NDArray> each series' correlation with itself at the first 200 lags, by way of its spectrum */
function autocorrelation(NDArray $series): array
{
    $length = 2 * $series->shape[1];
    $spectrum = FFT::rfft($series - $series->mean(axis: 1, keepdims: true), $length);
    $sums = FFT::irfft($spectrum * $spectrum->conj(), $length);
    return [$sums[':, :200'] / $sums[':, :1']];
}

Program::add(autocorrelation(...), fn (Draw $draw) => [
    'series' => $draw->normal([$draw->size(1000, 100, 3), $draw->fixed(10_000, 10_000, 250)], DType::Float64),
]);

/** @return list<NDArray> readings taken at uneven times, interpolated at the wanted ones */
function resample(NDArray $times, NDArray $readings, NDArray $wanted): array
{
    $after = $times->searchsorted($wanted)->clip(1, count($times) - 1);
    $before = $after - 1;
    $share = ($wanted - $times[$before]) / ($times[$after] - $times[$before]);
    return [$readings[$before] + $share * ($readings[$after] - $readings[$before])];
}

Program::add(resample(...), fn (Draw $draw) => [
    'times' => $draw->uniform([$count = $draw->size(5_000_000, 500_000, 500)], DType::Float64, 0.5, 1.5)->cumsum(),
    'readings' => $draw->normal([$count], DType::Float64),
    'wanted' => NDArray::linspace(2, 0.9 * $count, $draw->size(12_000_000, 1_000_000, 900)),
]);

/** @return list<NDArray> a signal with each spike replaced by the median of the nine samples around it */
function despike(NDArray $signal): array
{
    $medians = $signal->slidingWindow(9)->median(axis: 1);
    $middle = $signal['4:-4'];
    return [($middle - $medians)->abs()->gt(2)->where($medians, $middle)];
}

Program::add(despike(...), fn (Draw $draw) => [
    'signal' => $draw->normal([$draw->size(4_000_000, 500_000, 500)], DType::Float32),
]);
