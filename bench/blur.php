<?php

// examples/blur.php's blur, from a GdImage to a new one, beside GD's filter with the same weights.

declare(strict_types=1);

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/../examples/blur.php';

const WIDTH = 4000;
const HEIGHT = 3000;

/** Whether sampled pixels differ by no more than rounding: GD cuts off where the kernel rounds. */
function looks_the_same(GdImage $one, GdImage $other): bool
{
    for ($sample = 0; $sample < 20_000; $sample++) {
        [$x, $y] = [mt_rand(0, WIDTH - 1), mt_rand(0, HEIGHT - 1)];
        [$a, $b] = [imagecolorat($one, $x, $y), imagecolorat($other, $x, $y)];
        foreach ([0, 8, 16, 24] as $shift) {
            if (abs(($a >> $shift & 255) - ($b >> $shift & 255)) > 1) {
                return false;
            }
        }
    }
    return true;
}

mt_srand(1);
$noise = imagecreatetruecolor(101, 103);
for ($i = 0; $i < 101 * 103; $i++) {
    imagesetpixel($noise, $i % 101, intdiv($i, 101), mt_rand(0, 0xffffff));
}
$picture = imagecreatetruecolor(WIDTH, HEIGHT);
imagesettile($picture, $noise);
imagefilledrectangle($picture, 0, 0, WIDTH - 1, HEIGHT - 1, IMG_COLOR_TILED);

$byGd = imagecreatetruecolor(WIDTH, HEIGHT);
$time = medians([
    'GD' => function () use ($picture, $byGd): float {
        imagecopy($byGd, $picture, 0, 0, 0, 0, WIDTH, HEIGHT);
        return timed(fn () => imagefilter($byGd, IMG_FILTER_GAUSSIAN_BLUR));
    },
    'ours' => fn () => timed(fn () => blur($picture), fn (GdImage $blurred) => looks_the_same($blurred, $byGd)),
], repeats: 5);

row_speedup('3 × 3 blur of a 12-megapixel `GdImage`, there and back', $time['ours'], 'GD', $time['GD']);
