<?php

// Pictures, which arrive as bytes. The twins are in images.py.

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, NDArray, NN};

/** @return list<NDArray> the strength of the edges in a colour photo, by Sobel's filters */
function sobel(NDArray $photo): array
{
    $grey = ($photo / 255 * [0.299, 0.587, 0.114])->sum(axis: 2);
    $filter = NDArray::from([[1, 0, -1], [2, 0, -2], [1, 0, -1]], DType::Float32);
    $across = $grey->convolve($filter, 'valid');
    $down = $grey->convolve($filter->transpose(), 'valid');
    return [$across->hypot($down)];
}

Program::add(sobel(...), fn (Draw $draw) => [
    'photo' => $draw->below([$draw->size(4000, 1200, 30), $draw->size(6000, 1600, 40), 3], 256, DType::UInt8),
]);

/** @return list<NDArray> a dark picture with its histogram spread evenly */
function equalize(NDArray $picture): array
{
    $below = $picture->flatten()->bincount(256)->cumsum();
    $table = ($below * 255)->floorDiv($picture->size)->astype(DType::UInt8);
    return [$table[$picture]];
}

Program::add(equalize(...), fn (Draw $draw) => [
    'picture' => $draw->below([$draw->size(6000, 2000, 30), $draw->size(8000, 3000, 40)], 120, DType::UInt8),
]);

/** @return list<NDArray> the pixels that are brighter than the 15 × 15 around them, by a table of summed areas */
function adaptive_threshold(NDArray $page): array
{
    $areas = $page->cumsum(axis: 0)->cumsum(axis: 1)->pad([1, 0]);
    $sums = $areas['15:, 15:'] - $areas[':-15, 15:'] - $areas['15:, :-15'] + $areas[':-15, :-15'];
    return [($page['7:-7, 7:-7']->astype(DType::Int64) * 225)->gt($sums)];
}

Program::add(adaptive_threshold(...), fn (Draw $draw) => [
    'page' => $draw->below([$draw->size(5000, 1500, 40), $draw->size(4000, 1200, 40)], 256, DType::UInt8),
]);

/** @return list<NDArray> a better palette: the mean of the pixels nearest to each colour, by exact distances */
function palette(NDArray $pixels, NDArray $colours): array
{
    $offsets = $pixels->astype(DType::Int32)[':, None'] - $colours;
    $nearest = ($offsets ** 2)->sum(axis: 2)->argmin(axis: 1);
    return [$pixels->meanBy($nearest, count($colours))];
}

Program::add(palette(...), fn (Draw $draw) => [
    'pixels' => $draw->below([$draw->size(6_000_000, 200_000, 3000), 3], 256, DType::UInt8),
    'colours' => $draw->below([16, 3], 256, DType::Int32),
]);

/** @return list<NDArray> photos as a classifier takes them: channels first, 224 × 224, and normalized */
function thumbnails(NDArray $photos): array
{
    $small = NN::interpolate($photos->transpose([0, 3, 1, 2]) / 255, [224, 224], 'bilinear', antialias: true);
    return [($small - 0.45) / 0.225];
}

Program::add(thumbnails(...), fn (Draw $draw) => [
    'photos' => $draw->below(
        [$draw->size(64, 8, 1), $draw->size(600, 600, 300), $draw->size(800, 800, 300), 3],
        256,
        DType::UInt8,
    ),
]);

/** @return list<NDArray> a picture with the weak cosines of each 8 × 8 block shrunk away */
function block_denoise(NDArray $picture, NDArray $cosines): array
{
    [$height, $width] = $picture->shape;
    $blocks = ($picture / 255)->reshape([intdiv($height, 8), 8, intdiv($width, 8), 8])->transpose([0, 2, 1, 3]);
    $spectra = $cosines->matmul($blocks)->matmul($cosines->transpose());
    $shrunk = $spectra->sign() * ($spectra->abs() - 0.1)->maximum(0);
    $restored = $cosines->transpose()->matmul($shrunk)->matmul($cosines);
    return [$restored->transpose([0, 2, 1, 3])->reshape([$height, $width])];
}

Program::add(block_denoise(...), function (Draw $draw): array {
    $k = NDArray::arange(8);
    $cosines = ($k[':, None'] * ($k + 0.5) * M_PI / 8)->cos()->normalize();
    return [
        'picture' => $draw->below([8 * $draw->size(500, 160, 5), 8 * $draw->size(700, 200, 6)], 256, DType::UInt8),
        'cosines' => $cosines->astype(DType::Float32),
    ];
});
