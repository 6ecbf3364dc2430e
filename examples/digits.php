<?php

// Trains a classifier on four rows in five, tests it on the fifth, and draws its loss: digits.php TABLE OUT.png
// Try scikit-learn's sklearn/datasets/data/digits.csv.gz, the handwritten digits of Alpaydin and Kaynak (UCI).

declare(strict_types=1);

use OpenCL\ML\MlpClassifier;
use OpenCL\NDArray;

require __DIR__ . '/../packages/ml/autoload.php';
require __DIR__ . '/lib/chart.php';
require __DIR__ . '/lib/command.php';
require __DIR__ . '/lib/table.php';

extension_loaded('gd') || stop('This example needs the gd extension (php-gd on Debian and Ubuntu).');
[, $path, $out] = count($argv) === 3 ? $argv : stop('Usage: digits.php TABLE OUT.png');
[$samples, $labels] = split_table(read_table($path));
$test = (NDArray::arange(count($samples)) % 5)->eq(0);

$model = new MlpClassifier(hidden: [128], seed: 1);
$model->fit($samples[~$test], $labels[~$test]);
$predicted = $model->predict($samples[$test]);

$accuracy = $labels[$test]->eq($predicted)->mean()->item();
printf("%.1f%% of %d held-out rows are right\n", 100 * $accuracy, count($predicted));
$chart = line_chart('Loss by epoch', [
    'training' => array_column($model->history(), 'loss'),
    'validation' => array_filter(array_column($model->history(), 'validationLoss'), is_float(...)),
]);
@imagepng($chart, $out) || stop("Cannot write $out");
