<?php

// One step of training: forward, backward, and an update by momentum. The twins are in training.py.

declare(strict_types=1);

namespace Programs;

use Closure;
use OpenCL\{DType, NDArray, NN};

use function OpenCL\value_and_grad;

/**
 * The loss and the new weights. Each weight's momentum is taken to be the weight itself.
 *
 * @param array<string, NDArray> $weights
 * @return list<NDArray>
 */
function training_step(Closure $loss, array $weights): array
{
    ksort($weights);
    [$value, $gradients] = value_and_grad($loss)($weights);
    $results = [$value];
    foreach ($weights as $name => $weight) {
        $results[] = $weight - 0.1 * ($gradients[$name] + 0.9 * $weight);
    }
    return $results;
}

/**
 * @param array<string, list<int>> $shapes
 * @return array<string, NDArray> weights of these shapes, each with a bias whose name ends in "Bias"
 */
function layers(Draw $draw, array $shapes): array
{
    $weights = [];
    foreach ($shapes as $name => $shape) {
        $weights[$name] = $draw->weights($shape, DType::Float32);
        $weights["{$name}Bias"] = $draw->normal([$shape[0]], DType::Float32, 0.1);
    }
    return $weights;
}

/** @param array<string, NDArray> $weights */
function dense(NDArray $x, array $weights, string $name): NDArray
{
    return NN::linear($x, $weights[$name], $weights["{$name}Bias"]);
}

/** @return list<NDArray> */
function train_mlp(NDArray $x, NDArray $labels, NDArray ...$weights): array
{
    return training_step(function (array $w) use ($x, $labels): NDArray {
        $hidden = NN::relu(dense(NN::relu(dense($x, $w, 'first')), $w, 'second'));
        return NN::crossEntropy(dense($hidden, $w, 'out'), $labels);
    }, $weights);
}

Program::add(train_mlp(...), function (Draw $draw): array {
    [$batch, $width] = [$draw->size(512, 128, 8), $draw->fixed(1024, 256, 16)];
    $inputs = ['x' => $draw->normal([$batch, 784], DType::Float32), 'labels' => $draw->below([$batch], 10)];
    return $inputs + layers($draw, ['first' => [$width, 784], 'second' => [$width, $width], 'out' => [10, $width]]);
});

/** @return list<NDArray> */
function train_convnet(NDArray $x, NDArray $labels, NDArray ...$weights): array
{
    return training_step(function (array $w) use ($x, $labels): NDArray {
        foreach (['first', 'second'] as $name) {
            $x = NN::maxPool2d(NN::relu(NN::conv2d($x, $w[$name], $w["{$name}Bias"], padding: 1)), 2);
        }
        return NN::crossEntropy(dense($x->reshape([count($x), -1]), $w, 'out'), $labels);
    }, $weights);
}

Program::add(train_convnet(...), function (Draw $draw): array {
    $batch = $draw->size(128, 32, 4);
    $inputs = ['x' => $draw->normal([$batch, 3, 32, 32], DType::Float32), 'labels' => $draw->below([$batch], 10)];
    return $inputs + layers($draw, ['first' => [32, 3, 3, 3], 'second' => [64, 32, 3, 3], 'out' => [10, 64 * 8 * 8]]);
});

/** @return list<NDArray> two layers with heads of 32 learn the next token */
function train_transformer(NDArray $tokens, NDArray ...$weights): array
{
    return training_step(function (array $w) use ($tokens): NDArray {
        $x = $w['embedding'][$tokens[':, :-1']];
        [$batch, $length] = $x->shape;
        foreach ([0, 1] as $layer) {
            $qkv = dense(NN::layerNorm($x), $w, "qkv$layer")->reshape([$batch, $length, 3, -1, 32]);
            [$q, $k, $v] = $qkv->transpose([2, 0, 3, 1, 4])->unstack();
            $attended = NN::attention($q, $k, $v, causal: true)->transpose([0, 2, 1, 3])->reshape($x->shape);
            $x += dense($attended, $w, "mix$layer");
            $x += dense(NN::gelu(dense(NN::layerNorm($x), $w, "up$layer")), $w, "down$layer");
        }
        $logits = dense(NN::layerNorm($x), $w, 'out')->reshape([$batch * $length, -1]);
        return NN::crossEntropy($logits, $tokens[':, 1:']->flatten());
    }, $weights);
}

Program::add(train_transformer(...), function (Draw $draw): array {
    [$batch, $length, $width] = [$draw->size(32, 8, 2), $draw->fixed(128, 64, 8), $draw->fixed(256, 128, 32)];
    $shapes = ['out' => [256, $width]];
    foreach ([0, 1] as $layer) {
        $shapes += ["qkv$layer" => [3 * $width, $width], "mix$layer" => [$width, $width]];
        $shapes += ["up$layer" => [4 * $width, $width], "down$layer" => [$width, 4 * $width]];
    }
    $inputs = ['tokens' => $draw->below([$batch, $length + 1], 256)];
    return $inputs + ['embedding' => $draw->normal([256, $width], DType::Float32)] + layers($draw, $shapes);
});
