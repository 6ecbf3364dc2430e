<?php

// Draws series of numbers as lines.

declare(strict_types=1);

const CHART_WIDTH = 640;
const CHART_HEIGHT = 400;
const CHART_MARGIN = 50;
const CHART_COLOURS = [0x1f77b4, 0xff7f0e, 0x2ca02c];

/** @param array<string, list<float>> $series by their names; no value is negative, and an empty series is left out */
function line_chart(string $title, array $series): GdImage
{
    $series = array_filter($series);
    $longest = max(array_map(count(...), $series));
    $highest = max(array_map(max(...), $series)) ?: 1.0;
    [$right, $bottom] = [CHART_WIDTH - CHART_MARGIN, CHART_HEIGHT - CHART_MARGIN];
    $x = fn (int $place): int => CHART_MARGIN + intdiv(($right - CHART_MARGIN) * $place, max(1, $longest - 1));
    $y = fn (float $value): int => $bottom - (int) (($bottom - CHART_MARGIN) * $value / $highest);

    $chart = imagecreatetruecolor(CHART_WIDTH, CHART_HEIGHT);
    imagefill($chart, 0, 0, 0xffffff);
    imagerectangle($chart, CHART_MARGIN, CHART_MARGIN, $right, $bottom, 0xbbbbbb);
    imagestring($chart, 5, CHART_MARGIN, CHART_MARGIN - 25, $title, 0);
    imagestring($chart, 3, 10, CHART_MARGIN - 6, sprintf('%.2f', $highest), 0);
    imagestring($chart, 3, 10, $bottom - 6, '0.00', 0);
    imagestring($chart, 3, CHART_MARGIN - 3, $bottom + 8, '1', 0);
    imagestring($chart, 3, $right - 7, $bottom + 8, "$longest", 0);

    imagesetthickness($chart, 2);
    foreach (array_keys($series) as $number => $name) {
        [$values, $colour] = [$series[$name], CHART_COLOURS[$number % count(CHART_COLOURS)]];
        imagestring($chart, 4, $right - 100, CHART_MARGIN + 10 + 20 * $number, $name, $colour);
        for ($place = 1; $place < count($values); $place++) {
            imageline($chart, $x($place - 1), $y($values[$place - 1]), $x($place), $y($values[$place]), $colour);
        }
    }
    return $chart;
}
