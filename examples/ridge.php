<?php

// Fits ridge regressions on four rows in five, and keeps the penalty that does best on the fifth:
//   ridge.php FEATURES TARGETS
// Both files are tables of numbers, with commas or spaces between them, and may be gzipped. Try scikit-learn's
// sklearn/datasets/data/diabetes_data_raw.csv.gz and diabetes_target.csv.gz, the patients of Efron, Hastie, Johnstone
// and Tibshirani, "Least Angle Regression" (2004).

declare(strict_types=1);

use OpenCL\Linalg;
use OpenCL\NDArray;

require __DIR__ . '/lib/table.php';

const PENALTIES = [0.1, 1, 10, 100, 1000];

count($argv) === 3 || stop('Usage: ridge.php FEATURES TARGETS');
[$features, $targets] = [read_numbers($argv[1]), read_numbers($argv[2])];
$targets->shape === [count($features), 1] || stop('There must be one target for each row of features');
$test = (NDArray::arange(count($features)) % 5)->eq(0);
$train = ~$test;

$x = ($features - $features[$train]->mean(0)) / $features[$train]->std(0)->maximum(1e-6);
$y = $targets - $targets[$train]->mean();

// A batch of systems, one for each penalty.
$ridges = NDArray::from(PENALTIES)[':, None, None'] * NDArray::eye($x->shape[1]);
$columns = $x[$train]->transpose();
$weights = Linalg::solve($columns->matmul($x[$train]) + $ridges, $columns->matmul($y[$train]));

$scores = 1 - (($x[$test]->matmul($weights) - $y[$test]) ** 2)->mean([1, 2]) / $y[$test]->var();
$best = $scores->argmax()->item();
printf("Penalty %g: R² is %.4f on the held-out rows\n", PENALTIES[$best], $scores[$best]->item());
echo 'Weights of the standardised features: ', $weights[$best]->flatten()->round(2), "\n";
