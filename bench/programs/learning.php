<?php

// Neural networks, run and trained. The twins are in learning.py.

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, NDArray, NN};

/** Turns the two halves of each head by its token's angles. */
function rotary(NDArray $x, NDArray $cos, NDArray $sin): NDArray
{
    [$first, $second] = $x->split(2, axis: -1);
    return NDArray::concat([$first * $cos - $second * $sin, $second * $cos + $first * $sin], axis: -1);
}

/** @return list<NDArray> a prompt through one layer of Llama, with heads of 128 and four queries to each key */
function llama_prompt(NDArray $x, NDArray $cos, NDArray $sin, NDArray ...$w): array
{
    $tokens = count($x);
    $heads = fn (NDArray $a) => $a->reshape([$tokens, -1, 128])->transpose([1, 0, 2]);
    $h = NN::rmsNorm($x, $w['norm1'], 1e-5);
    $q = rotary($heads(NN::linear($h, $w['query'])), $cos, $sin);
    $k = rotary($heads(NN::linear($h, $w['key'])), $cos, $sin);
    $v = $heads(NN::linear($h, $w['value']));
    $attended = NN::attention($q, $k, $v, causal: true)->transpose([1, 0, 2])->reshape([$tokens, -1]);
    $x = $x + NN::linear($attended, $w['out']);
    $h = NN::rmsNorm($x, $w['norm2'], 1e-5);
    return [$x + NN::linear(NN::silu(NN::linear($h, $w['gate'])) * NN::linear($h, $w['up']), $w['down'])];
}

// A GPU gets the shape of Llama 3 8B. Most CPUs have no BFloat16 arithmetic, so they get Float32.
Program::add(llama_prompt(...), function (Draw $draw): array {
    $type = $draw->scale === 'cpu' ? DType::Float32 : DType::BFloat16;
    [$tokens, $width] = [$draw->fixed(2048, 256, 24), $draw->fixed(4096, 1024, 512)];
    $hidden = intdiv($width * 7, 2);
    $angles = NDArray::arange($tokens)[':, None'] * 500_000 ** (NDArray::arange(64) / -64);
    return [
        'x' => $draw->normal([$tokens, $width], $type, 0.1),
        'cos' => $angles->cos()->astype($type),
        'sin' => $angles->sin()->astype($type),
        'norm1' => $draw->uniform([$width], $type, 0.5, 1.5),
        'norm2' => $draw->uniform([$width], $type, 0.5, 1.5),
        'query' => $draw->weights([$width, $width], $type),
        'key' => $draw->weights([intdiv($width, 4), $width], $type),
        'value' => $draw->weights([intdiv($width, 4), $width], $type),
        'out' => $draw->weights([$width, $width], $type),
        'gate' => $draw->weights([$hidden, $width], $type),
        'up' => $draw->weights([$hidden, $width], $type),
        'down' => $draw->weights([$width, $hidden], $type),
    ];
});

/** @return list<NDArray> the weights and the bias after 25 steps of gradient descent */
function logistic_regression(NDArray $x, NDArray $y): array
{
    $weights = NDArray::zeros([$x->shape[1]]);
    $bias = NDArray::zeros([]);
    for ($step = 0; $step < 25; $step++) {
        $errors = ($x->matmul($weights) + $bias)->sigmoid() - $y;
        $weights = $weights - 0.5 * $x->transpose()->matmul($errors) / count($x);
        $bias = $bias - 0.5 * $errors->mean();
    }
    return [$weights, $bias];
}

Program::add(logistic_regression(...), function (Draw $draw): array {
    $x = $draw->normal([$draw->size(400_000, 40_000, 200), $draw->size(50, 50, 10)], DType::Float64);
    return ['x' => $x, 'y' => ($x[':, 0'] + $x[':, 1'])->gt(0.5)->astype(DType::Float64)];
});

/** @return list<NDArray> the weights of a network of two layers, after a step of Adam for each of the rates */
function mlp_adam(NDArray $x, NDArray $y, NDArray $w1, NDArray $w2, NDArray $rates): array
{
    $weights = [$w1, $w2];
    $means = $squares = [$w1->zerosLike(), $w2->zerosLike()];
    foreach ($rates as $rate) {
        $hidden = NN::linear($x, $weights[0])->tanh();
        $errors = (NN::linear($hidden, $weights[1]) - $y) / count($x);
        $back = $errors->matmul($weights[1]) * (1 - $hidden ** 2);
        $gradients = [$back->transpose()->matmul($x), $errors->transpose()->matmul($hidden)];
        foreach ($gradients as $i => $gradient) {
            $means[$i] = 0.9 * $means[$i] + 0.1 * $gradient;
            $squares[$i] = 0.999 * $squares[$i] + 0.001 * $gradient ** 2;
            $weights[$i] = $weights[$i] - $rate * $means[$i] / ($squares[$i]->sqrt() + 1e-6);
        }
    }
    return $weights;
}

// The rates include Adam's correction for its state starting at zero.
Program::add(mlp_adam(...), fn (Draw $draw) => [
    'x' => $draw->normal([$rows = $draw->size(8000, 1000, 50), $inputs = $draw->size(250, 100, 12)], DType::Float32),
    'y' => $draw->normal([$rows, 10], DType::Float32),
    'w1' => $draw->weights([$hidden = $draw->size(500, 200, 16), $inputs], DType::Float32),
    'w2' => $draw->weights([10, $hidden], DType::Float32),
    'rates' => NDArray::from(
        array_map(fn (int $step) => 0.001 * sqrt(1 - 0.999 ** $step) / (1 - 0.9 ** $step), range(1, 20)),
        DType::Float32,
    ),
]);

/** @return list<NDArray> an embedding table in which, batch by batch, a few rows have moved towards their targets */
function embedding_updates(NDArray $table, NDArray $batches, NDArray $targets): array
{
    foreach ($batches as $step => $ids) {
        $table = $table->addAt($ids, 0.1 * ($targets[$step] - $table[$ids]));
    }
    return [$table];
}

Program::add(embedding_updates(...), fn (Draw $draw) => [
    'table' => $draw->normal([$words = $draw->size(250_000, 80_000, 300), 128], DType::Float32),
    'batches' => $draw->below([50, $batch = $draw->size(256, 256, 10)], $words),
    'targets' => $draw->normal([50, $batch, 128], DType::Float32),
]);

/** @return list<NDArray> the log chances of ten classes, by two convolutions with pooling and a linear layer */
function small_convnet(NDArray $images, NDArray $conv1, NDArray $conv2, NDArray $head): array
{
    $x = NN::maxPool2d(NN::relu(NN::conv2d($images, $conv1, padding: 1)), 2);
    $x = NN::maxPool2d(NN::relu(NN::conv2d($x, $conv2, padding: 1)), 2);
    return [NN::logSoftmax(NN::linear($x->reshape([count($x), -1]), $head))];
}

Program::add(small_convnet(...), fn (Draw $draw) => [
    'images' => $draw->normal([$draw->size(2000, 120, 3), 3, 32, 32], DType::Float32),
    'conv1' => $draw->weights([32, 3, 3, 3], DType::Float32),
    'conv2' => $draw->weights([64, 32, 3, 3], DType::Float32),
    'head' => $draw->weights([10, 64 * 8 * 8], DType::Float32),
]);

/** @return list<NDArray> a language model's perplexity, from its scores for every word at each token */
function perplexity(NDArray $logits, NDArray $actual): array
{
    $chosen = NN::logSoftmax($logits)->takeAlongAxis($actual[':, None']);
    return [(-$chosen->mean())->exp()];
}

Program::add(perplexity(...), function (Draw $draw): array {
    [$tokens, $words] = [$draw->size(2000, 250, 9), $draw->size(50_000, 32_000, 300)];
    return ['logits' => $draw->normal([$tokens, $words], DType::Float32), 'actual' => $draw->below([$tokens], $words)];
});
