<?php

// Graphs, as lists of edges or as matrices. The twins are in graphs.py.

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, NDArray, NN};

/** @return array{nodes: int, source: NDArray, target: NDArray} */
function random_graph(Draw $draw, int $nodes, int $edges): array
{
    return ['nodes' => $nodes, 'source' => $draw->below([$edges], $nodes), 'target' => $draw->below([$edges], $nodes)];
}

/** @return list<NDArray> each page's rank after ten rounds */
function page_rank(NDArray $source, NDArray $target, int $nodes): array
{
    $links = $source->bincount($nodes)->maximum(1);
    $rank = NDArray::full([$nodes], 1 / $nodes);
    for ($round = 0; $round < 10; $round++) {
        $rank = 0.15 / $nodes + 0.85 * ($rank / $links)[$source]->sumBy($target, $nodes);
    }
    return [$rank];
}

Program::add(page_rank(...), fn (Draw $draw) => random_graph(
    $draw,
    $draw->size(1_000_000, 60_000, 100),
    $draw->fixed(16_000_000, 1_000_000, 1600),
));

/** @return list<NDArray> a layer of a graph network: each node's own features, with the mean of its neighbours' */
function graph_layer(NDArray $source, NDArray $target, int $nodes, NDArray $features, NDArray $weight): array
{
    $degrees = $target->bincount($nodes)->maximum(1)->astype(DType::Float32);
    $means = $features[$source]->sumBy($target, $nodes) / $degrees[':, None'];
    return [NN::relu(NN::linear(NDArray::concat([$features, $means], axis: 1), $weight))];
}

Program::add(graph_layer(...), fn (Draw $draw) => [
    ...random_graph($draw, $nodes = $draw->size(200_000, 20_000, 100), 15 * $nodes),
    'features' => $draw->normal([$nodes, 64], DType::Float32),
    'weight' => $draw->weights([64, 128], DType::Float32),
]);

/** @return list<NDArray> for each node, the lowest one that reaches it within eight edges */
function spread_labels(NDArray $source, NDArray $target, int $nodes): array
{
    $labels = NDArray::arange($nodes);
    for ($round = 0; $round < 8; $round++) {
        $labels = $labels->minimum($labels[$source]->minBy($target, $nodes));
    }
    return [$labels];
}

Program::add(spread_labels(...), fn (Draw $draw) => random_graph(
    $draw,
    $nodes = $draw->size(2_000_000, 200_000, 500),
    3 * $nodes,
));

/** @return list<NDArray> each node's number of distinct targets, from a log in which edges repeat */
function distinct_edges(NDArray $source, NDArray $target, int $nodes): array
{
    $edges = ($source * $nodes + $target)->uniqueValues();
    return [$edges->floorDiv($nodes)->bincount($nodes)];
}

Program::add(distinct_edges(...), fn (Draw $draw) => random_graph(
    $draw,
    $draw->size(5000, 1000, 40),
    $draw->size(12_000_000, 700_000, 1000),
));

/** @return list<NDArray> the shortest routes of up to eight legs between all towns, by squaring with min and plus */
function shortest_paths(NDArray $lengths): array
{
    for ($round = 0; $round < 3; $round++) {
        $lengths = $lengths->minimum(($lengths[':, :, None'] + $lengths['None'])->min(axis: 1));
    }
    return [$lengths];
}

Program::add(shortest_paths(...), fn (Draw $draw) => [
    'lengths' => $draw->uniform([$towns = $draw->size(900, 220, 20), $towns], DType::Float32, 1, 100),
]);
