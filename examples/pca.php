<?php

// Draws a table's rows by their two principal components, in a colour for each label: pca.php TABLE OUT.png
// Try scikit-learn's sklearn/datasets/data/digits.csv.gz, the handwritten digits of Alpaydin and Kaynak (UCI).

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\Linalg;

require __DIR__ . '/lib/table.php';

const SIDE = 800;
const MARGIN = 20;
const COLOURS = [0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd62728, 0x9467bd, 0x8c564b, 0xe377c2, 0x7f7f7f, 0xbcbd22, 0x17becf];

extension_loaded('gd') || stop('This example needs the gd extension (php-gd on Debian and Ubuntu).');
[, $path, $out] = count($argv) === 3 ? $argv : stop('Usage: pca.php TABLE OUT.png');
[$features, $labels] = split_table(read_table($path));
$features->shape[1] >= 2 || stop("$path needs 2 features or more");

$centred = $features - $features->mean(0);
[, $spreads, $directions] = Linalg::svd($centred, fullMatrices: false);
$shares = $spreads ** 2 / ($spreads ** 2)->sum();
// A direction's sign is arbitrary. As in scikit-learn, its largest element is made positive.
$directions *= $directions->takeAlongAxis($directions->abs()->argmax(1, keepdims: true))->sign();
$points = $centred->matmul($directions[':2']->transpose());

$fromCorner = $points - $points->min(0);
$pixels = ($fromCorner / $fromCorner->max() * (SIDE - 2 * MARGIN) + MARGIN)->round()->astype(DType::Int32);
$picture = imagecreatetruecolor(SIDE, SIDE);
imagefill($picture, 0, 0, 0xffffff);
foreach (array_map(null, $pixels->toArray(), $labels->toArray()) as [[$x, $y], $label]) {
    imagestring($picture, 3, $x - 3, SIDE - $y - 7, "$label", COLOURS[abs($label) % count(COLOURS)]);
}
@imagepng($picture, $out) || stop("Cannot write $out");
vprintf("The two components explain %.2f%% and %.2f%% of the variance\n", ($shares[':2'] * 100)->toArray());
vprintf("The first row lies at %.3f, %.3f\n", $points[0]->toArray());
