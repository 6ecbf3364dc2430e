<?php

// Particles, grids and chains. The twins are in simulation.py.

declare(strict_types=1);

namespace Programs;

use OpenCL\{DType, NDArray};

/** @return list<NDArray> each body's acceleration by the softened gravity of all others */
function n_body(NDArray $positions, NDArray $masses): array
{
    $offsets = $positions['None'] - $positions[':, None'];
    $squares = ($offsets ** 2)->sum(axis: 2) + 0.01;
    $pulls = $masses / ($squares * $squares->sqrt());
    return [($offsets * $pulls['..., None'])->sum(axis: 1)];
}

Program::add(n_body(...), fn (Draw $draw) => [
    'positions' => $draw->normal([$bodies = $draw->fixed(8192, 1200, 50), 3], DType::Float32),
    'masses' => $draw->uniform([$bodies], DType::Float32),
]);

/** @return list<NDArray> each atom's softened Lennard-Jones energy, in a box that wraps around */
function lennard_jones(NDArray $positions): array
{
    $offsets = $positions[':, None'] - $positions['None'];
    $offsets = $offsets - 20 * ($offsets / 20)->round();
    $squares = ($offsets ** 2)->sum(axis: 2);
    $sixth = 1 / ($squares + 0.5) ** 3;
    return [$squares->gt(0)->where(4 * ($sixth ** 2 - $sixth), 0)->sum(axis: 1)];
}

Program::add(lennard_jones(...), fn (Draw $draw) => [
    'positions' => $draw->uniform([$draw->size(6000, 900, 50), 3], DType::Float64, 0, 20),
]);

/** @return list<NDArray> the board after ten generations of Conway's game */
function life(NDArray $board): array
{
    for ($generation = 0; $generation < 10; $generation++) {
        $columns = $board + $board->roll(1, axis: 0) + $board->roll(-1, axis: 0);
        $neighbours = $columns + $columns->roll(1, axis: 1) + $columns->roll(-1, axis: 1) - $board;
        $survives = $board->eq(1)->logicalAnd($neighbours->eq(2));
        $board = $neighbours->eq(3)->logicalOr($survives)->astype(DType::UInt8);
    }
    return [$board];
}

Program::add(life(...), fn (Draw $draw) => [
    'board' => $draw->below([$draw->size(6000, 1500, 30), $draw->size(6000, 1500, 30)], 2, DType::UInt8),
]);

/** @return list<NDArray> a plate's temperatures after 20 steps of diffusion, with its rim held fixed */
function heat(NDArray $plate): array
{
    for ($step = 0; $step < 20; $step++) {
        $inner = $plate['1:-1, 1:-1'];
        $around = $plate[':-2, 1:-1'] + $plate['2:, 1:-1'] + $plate['1:-1, :-2'] + $plate['1:-1, 2:'];
        $plate = $plate->with('1:-1, 1:-1', $inner + 0.2 * ($around - 4 * $inner));
    }
    return [$plate];
}

Program::add(heat(...), fn (Draw $draw) => [
    'plate' => $draw->uniform([$draw->size(3000, 700, 30), $draw->size(3000, 700, 30)], DType::Float64, 0, 100),
]);

/** @return list<NDArray> two chemicals after 20 steps of Gray and Scott's reaction and diffusion */
function gray_scott(NDArray $u, NDArray $v): array
{
    $laplacian = fn (NDArray $a) => $a->roll(1, 0) + $a->roll(-1, 0) + $a->roll(1, 1) + $a->roll(-1, 1) - 4 * $a;
    for ($step = 0; $step < 20; $step++) {
        $reaction = $u * $v * $v;
        $u = $u + 0.16 * $laplacian($u) - $reaction + 0.035 * (1 - $u);
        $v = $v + 0.08 * $laplacian($v) + $reaction - 0.1 * $v;
    }
    return [$u, $v];
}

Program::add(gray_scott(...), fn (Draw $draw) => [
    'u' => $draw->uniform($shape = [$draw->size(2500, 600, 30), $draw->size(2500, 600, 30)], DType::Float32, 0.5, 1),
    'v' => $draw->uniform($shape, DType::Float32, 0, 0.25),
]);

/** @return list<NDArray> a screened Poisson equation's solution, after 20 steps of conjugate gradients */
function conjugate_gradients(NDArray $source): array
{
    [$x, $residual, $direction] = [$source->zerosLike(), $source, $source];
    $norm = ($residual ** 2)->sum();
    for ($step = 0; $step < 20; $step++) {
        $padded = $direction->pad(1);
        $around = $padded[':-2, 1:-1'] + $padded['2:, 1:-1'] + $padded['1:-1, :-2'] + $padded['1:-1, 2:'];
        $applied = 4.1 * $direction - $around;
        $length = $norm / ($direction * $applied)->sum();
        $x = $x + $length * $direction;
        $residual = $residual - $length * $applied;
        [$before, $norm] = [$norm, ($residual ** 2)->sum()];
        $direction = $residual + $norm / $before * $direction;
    }
    return [$x];
}

Program::add(conjugate_gradients(...), fn (Draw $draw) => [
    'source' => $draw->normal([$draw->size(2000, 500, 30), $draw->size(2000, 500, 30)], DType::Float64),
]);

/** @return list<NDArray> the chances of going from each state to each other in four steps */
function markov_chain(NDArray $counts): array
{
    $one = $counts / $counts->sum(axis: 1, keepdims: true);
    $two = $one->matmul($one);
    return [$two->matmul($two)];
}

Program::add(markov_chain(...), fn (Draw $draw) => [
    'counts' => $draw->uniform([$states = $draw->size(3500, 800, 40), $states], DType::Float64),
]);

/** @return list<NDArray> points of four coordinates, through a camera's 4 × 4 matrix and the division by depth */
function project_points(NDArray $points, NDArray $camera): array
{
    $clip = $points->matmul($camera);
    return [$clip[':, :3'] / $clip[':, 3:']];
}

Program::add(project_points(...), fn (Draw $draw) => [
    'points' => $draw->uniform([$draw->size(16_000_000, 2_500_000, 500), 4], DType::Float32, 1, 2),
    'camera' => $draw->uniform([4, 4], DType::Float32, 0.1, 1),
]);
