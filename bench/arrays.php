<?php

// NDArray beside PyTorch on a GPU, and beside NumPy and plain PHP on a CPU.
// Results are first checked against PHP's own arithmetic, on a sample or on the whole.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/lib/baseline.php';
require __DIR__ . '/lib/array_peers.php';

define('ON_GPU', Context::default()->device->kind !== 'cpu');
define('SIZE', 2 ** (ON_GPU ? 26 : 24));
define('BATCH', ON_GPU ? 10 : 1);

/** @param array<string, callable(): float> $peers each one's timer */
function race(string $work, callable $ours, array $peers, int $batch = BATCH, int $repeats = 9): void
{
    settle_on_device($ours);
    $time = medians(['ours' => fn (): float => batch_time($ours, $batch)] + $peers, $repeats, min($repeats - 1, 2));
    foreach (array_keys($peers) as $name) {
        is_nan($time[$name])
            ? row($work, show_time($time['ours']), "$name is not installed", '')
            : row_speedup($work, $time['ours'], $name, $time[$name]);
    }
}

/** @return array<string, callable(): float> */
function peer(string $name, string $work, int $size = SIZE, int $batch = BATCH): array
{
    return [$name => fn (): float => python_peer($name, $work, $size, $batch)];
}

function verify_near(float $actual, float $expected): void
{
    verify(abs($actual - $expected) <= 1e-5 * abs($expected), "a result is $actual, not $expected");
}

/** The sum of all elements, added up by PHP. */
function host_sum(NDArray $array): float
{
    $part = fn (int $at): float => array_sum($array[$at . ':' . ($at + 2 ** 20)]->toArray());
    return array_sum(array_map($part, range(0, $array->size + 2 ** 20, 2 ** 20)));
}

function elementwise_and_sums(): void
{
    [$a, $b, $c] = array_map(fn (int $seed) => NDArray::uniform([SIZE], seed: $seed), [1, 2, 3]);
    $fused = fn (): NDArray => (($a * $a + $b * $b)->sqrt() * 0.5 + (-$c)->exp())->eval();
    verify_near($fused()[-1]->item(), hypot($a[-1]->item(), $b[-1]->item()) * 0.5 + exp(-$c[-1]->item()));
    verify(count(Context::default()->profile($fused)) === 1, 'the expression took more than one kernel');
    race('`sqrt(a*a + b*b) * 0.5 + exp(-c)`', $fused, peer(ON_GPU ? 'torch.compile' : 'NumPy', 'fused'));

    $distance = fn (): NDArray => (($a - $b) ** 2)->sum()->eval();
    verify_near($distance()->item(), host_sum(($a - $b) ** 2));
    race('`sum((a - b) ** 2)`', $distance, peer(ON_GPU ? 'torch.compile' : 'NumPy', 'distance'));

    $square = $a->reshape([(int) sqrt(SIZE), -1]);
    $total = host_sum($a);
    $sums = [
        'sum' => ['`sum`', fn () => $a->sum()->eval(), fn (NDArray $sum) => $sum->item()],
        'sum0' => ['`sum` along axis 0', fn () => $square->sum(0)->eval(), host_sum(...)],
        'sum1' => ['`sum` along axis 1', fn () => $square->sum(1)->eval(), host_sum(...)],
        'cumsum' => ['`cumsum`', fn () => $a->cumsum()->eval(), fn (NDArray $sums) => $sums[-1]->item()],
    ];
    foreach ($sums as $work => [$label, $ours, $totalOf]) {
        verify_near($totalOf($ours()), $total);
        race($label, $ours, peer(ON_GPU ? 'PyTorch' : 'NumPy', $work));
    }
}

function search(): void
{
    $count = ON_GPU ? 10 ** 6 : 10 ** 5;
    [$catalog, $query] = [NDArray::uniform([$count, 384], seed: 4), NDArray::uniform([384], seed: 5)];
    $ours = fn (): array => array_map(fn (NDArray $part) => $part->eval(), $catalog->matmul($query)->topk(10));
    [$rows, $vector] = [$catalog[':100000']->toArray(), $query->toArray()];
    $best = $catalog[':100000']->matmul($query)->topk(10)[1]->toArray();
    verify($best === plain_php_search($rows, $vector), 'the ten best differ');
    $plain = ['plain PHP' => fn (): float => timed(fn () => plain_php_search($rows, $vector))];
    $label = 'top 10 of ' . (ON_GPU ? '10^6' : '10^5') . ' × 384 dot products';
    race($label, $ours, ON_GPU ? peer('PyTorch', 'topk', $count) : $plain);
}

function sorting(): void
{
    $a = NDArray::uniform([SIZE], seed: 8);
    $ours = fn (): NDArray => $a->argsort()->eval();
    [$order, $sorted] = [$ours(), $a->take($ours())];
    verify($sorted['1:']->ge($sorted[':-1'])->all()->item() && $order->bincount()->max()->item() === 1, 'not sorted');
    $asort = function () use ($a): float {
        $values = $a->toArray();
        return timed(function () use (&$values): void {
            asort($values);
        });
    };
    $peers = ON_GPU ? peer('PyTorch', 'argsort') : ['`asort()`' => $asort];
    $ours();
    race('`argsort`', $ours, $peers, repeats: ON_GPU ? 9 : 1);
}

function small_and_large(): void
{
    [$a, $b] = [NDArray::uniform([64], seed: 9), NDArray::uniform([64], seed: 10)];
    verify_near(($a + $b)[63]->item(), $a[63]->item() + $b[63]->item());
    $peers = peer('PyOpenCL', 'add', 64, 5000) + peer('PyTorch', 'add', 64, 5000);
    race('add of 64 elements, evaluated', fn (): NDArray => ($a + $b)->eval(), $peers, 5000);

    $bytes = str_repeat(random_bytes(1_000_000), 1000);
    $upload = fn (): NDArray => NDArray::fromBytes($bytes, DType::UInt8, [strlen($bytes)]);
    verify($upload()->toBytes() === $bytes, 'the bytes differ');
    $baseline = start_baseline();
    race('`fromBytes` of 1 GB', $upload, ['C' => fn (): float => $baseline('upload', strlen($bytes))], 1, 5);
}

elementwise_and_sums();
search();
sorting();
if (ON_GPU) {
    small_and_large();
}
