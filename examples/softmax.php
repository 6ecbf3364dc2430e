<?php

// Trains a softmax classifier on four rows in five, and tests it on the fifth: softmax.php TABLE

declare(strict_types=1);

use OpenCL\NDArray;

require __DIR__ . '/lib/table.php';

const STEPS = 300;
const LEARNING_RATE = 0.5;

[$features, $labels] = split_table(read_table($argv[1] ?? stop('Usage: softmax.php TABLE')));
// The labels are numbered from 0, whatever they were.
[$classes, $labels] = $labels->uniqueInverse();
$heldOut = intdiv(count($features), 5);
[$test, $train] = NDArray::permutation(count($features), seed: 1)->split([$heldOut]);

$x = $features[$train];
[$mean, $scale] = [$x->mean(0), $x->std()];
$x = ($x - $mean) / $scale;
$wanted = $labels[$train][':, None']->eq(NDArray::arange(count($classes)));
$weights = NDArray::zeros([$x->shape[1], $wanted->shape[1]]);
$bias = NDArray::zeros([$wanted->shape[1]]);

for ($step = 0; $step < STEPS; $step++) {
    $logits = $x->matmul($weights) + $bias;
    $odds = ($logits - $logits->max(1, keepdims: true))->exp();
    $error = ($odds / $odds->sum(1, keepdims: true) - $wanted) / count($x);
    $weights = ($weights - LEARNING_RATE * $x->transpose()->matmul($error))->eval();
    $bias = ($bias - LEARNING_RATE * $error->sum(0))->eval();
}

$guesses = ((($features[$test] - $mean) / $scale)->matmul($weights) + $bias)->argmax(1);
printf("%.1f%% of %d held-out rows are right\n", 100 * $guesses->eq($labels[$test])->mean()->item(), $heldOut);
