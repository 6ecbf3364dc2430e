<?php

// Fits y = a * x ** b to two columns of a table, by the gradient of its error: curve.php TABLE X_COLUMN Y_COLUMN
// Try columns 1 and 4 of scikit-learn's sklearn/datasets/data/breast_cancer.csv. They are the radius and the area of
// cell nuclei, from Wolberg, Street and Mangasarian (UCI), so the curve is near that of a circle.

declare(strict_types=1);

use OpenCL\ML\AdamW;
use OpenCL\NDArray;
use OpenCL\NN;

use function OpenCL\value_and_grad;

require __DIR__ . '/../packages/ml/autoload.php';
require __DIR__ . '/lib/command.php';
require __DIR__ . '/lib/table.php';

const STEPS = 500;

count($argv) === 4 || stop('Usage: curve.php TABLE X_COLUMN Y_COLUMN');
$table = read_numbers($argv[1]);
$column = fn (string $number): NDArray => in_array($number, range(1, $table->shape[1]))
    ? $table[':, ' . ($number - 1)]
    : stop("A column is a number from 1 to {$table->shape[1]}");
[$x, $y] = [$column($argv[2]), $column($argv[3])];
($x->gt(0) & $y->gt(0))->all()->item() || stop('Both columns must be greater than 0');

// With each column in units of its mean, one learning rate suits any table.
[$xUnit, $yUnit] = [$x->mean()->item(), $y->mean()->item()];
$error = fn (array $curve): NDArray => NN::mseLoss($curve['a'] * ($x / $xUnit) ** $curve['b'], $y / $yUnit);

$curve = ['a' => NDArray::ones([]), 'b' => NDArray::ones([])];
$optimizer = new AdamW(learningRate: 0.05, weightDecay: 0);
for ($step = 0; $step < STEPS; $step++) {
    [$loss, $gradients] = value_and_grad($error)($curve);
    $curve = $optimizer->step($curve, $gradients);
}

$b = $curve['b']->item();
$a = $curve['a']->item() * $yUnit / $xUnit ** $b;
printf("y = %.4g * x ** %.4f, with a typical error of %.4g\n", $a, $b, sqrt($loss->item()) * $yUnit);
