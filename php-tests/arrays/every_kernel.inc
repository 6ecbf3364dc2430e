<?php

// Runs each of NDArray's kernels on sizes that cross its tiles, against PHP's own arithmetic. The values are small
// whole numbers, so that float sums are exact in any order.

use OpenCL\DType;
use OpenCL\NDArray;

require_once __DIR__ . '/products.inc';

/** @return list<float> */
function whole_numbers(int $count, int $least, int $most): array
{
    return array_map(fn () => (float) mt_rand($least, $most), range(1, $count));
}

/** @return list<int> */
function stable_order(array $values, bool $descending = false): array
{
    $descending ? arsort($values) : asort($values);
    return array_keys($values);
}

function check_every_kernel(): void
{
    mt_srand(5);
    $results = [];
    $expect = function (string $label, NDArray $actual, mixed $expected) use (&$results): void {
        $results[$label] = $actual->toArray() === $expected;
    };
    $values = whole_numbers(17003, -300, 300);
    $a = NDArray::from($values, device_float());
    $rows = array_chunk(array_slice($values, 0, 131 * 36), 36);
    $columns = array_map(null, ...$rows);
    $m = NDArray::from($rows, device_float());

    $expect('store', ($a * 2 + 1)->abs(), array_map(fn ($x) => abs($x * 2 + 1), $values));
    $expect('strided store', $m->transpose(), $columns);
    $expect('sum', $a->sum(), array_sum($values));
    $expect('sum of rows', $m->sum(1), array_map('array_sum', $rows));
    $expect('sum of columns', $m->sum(0), array_map('array_sum', $columns));
    $expect('max of odd columns', $m[':, 1:']->max(0), array_map('max', array_slice($columns, 1)));
    $expect('argmax', $a->argmax(), array_search(max($values), $values));
    $running = 0;
    $expect('cumsum', $a->cumsum(), array_map(function ($x) use (&$running) {
        return $running += $x;
    }, $values));
    $expect('short cumsum', $m->cumsum(1)[':, -1'], array_map('array_sum', $rows));
    $down = array_map(fn ($column) => array_sum(array_slice($column, 0, 100)), $columns);
    $expect('cumsum of columns', $m->cumsum(0)[99], $down);
    $centered = fn ($line) => array_map(fn ($x) => $x - max($line), $line);
    $expect('rows less their max', $m - $m->max(1, keepdims: true), array_map($centered, $rows));
    $expect('columns less their max', ($m - $m->max(0))->transpose(), array_map($centered, $columns));
    $expect('fused concat', -NDArray::concat([$a[':35'], $a['35:101']]) * -1, array_slice($values, 0, 101));
    $rolled = array_chunk([...array_slice($values, 6, 99), ...array_slice($values, 0, 6)], 3);
    $expect('rolled pixels', $a[':105']->reshape([35, 3])->roll(-2, 0), $rolled);
    $expect('long stack', NDArray::stack(array_map(fn ($i) => $m[$i], range(0, 19))), array_slice($rows, 0, 20));
    $expect('with', $m->with(':, 1', 7)[130], array_replace($rows[130], [1 => 7.0]));
    $expect('sort', $a->sort(), array_map(fn ($at) => $values[$at], stable_order($values)));
    $expect('short sort', $m->sort()[':, 0'], array_map('min', $rows));
    $expect('argsort', $a->argsort(), stable_order($values));
    $expect('short argsort', $m->argsort(descending: true), array_map(fn ($row) => stable_order($row, true), $rows));
    $longs = $a[':2100']->astype(DType::Int64);
    $expect('64-bit argsort', $longs->argsort(), stable_order(array_slice($values, 0, 2100)));
    $expect('topk', $a->topk(5)[1], array_slice(stable_order($values, true), 0, 5));
    $expect('take', $m->take([-1, 2], 1), array_map(fn ($row) => [$row[35], $row[2]], $rows));
    $counts = array_count_values(array_map(fn ($x) => 9 * (int) abs($x), $values)) + array_fill(0, 2701, 0);
    ksort($counts);
    $expect('bincount', ($a->abs() * 9)->astype(DType::Int64)->bincount(), $counts);
    $dot = fn ($x, $y) => array_sum(array_map(fn ($p, $q) => $p * $q, $x, $y));
    $product = array_map(fn ($row) => array_map(fn ($other) => $dot($row, $other), array_slice($rows, 0, 19)), $rows);
    $expect('matmul', $m->matmul($m[':19']->transpose()), $product);
    $expect('half', $m[0]->astype(DType::Float16) / 2, array_map(fn ($x) => $x / 2, $rows[0]));
    $expect('map', NDArray::map('x > 0 ? x : 0', ['x' => $m[0]]), array_map(fn ($x) => max($x, 0.0), $rows[0]));
    $expect('uniform', NDArray::uniform([40], 2, 3, seed: 1)->floor()->sum(), 80.0);
    $expect('normal', NDArray::normal([40], seed: 1)->abs()->lt(6)->all(), true);
    $expect('integers', NDArray::integers([40], 3, 4, seed: 1)->min(), 3);
    $peaks = $m->cumsum(1)->scanWith('max(a, b)', axis: 1)->max(1);
    $peak = fn ($row) => max(array_map(fn ($count) => array_sum(array_slice($row, 0, $count)), range(1, 36)));
    $expect('scans in a row', $peaks, array_map($peak, $rows));
    $triples = array_chunk(array_slice($values, 0, 3 * 4100), 3);
    $expect('short axis', $a[':12300']->reshape([-1, 3])->sum(1), array_map('array_sum', $triples));
    $table = NDArray::zeros([4200, 8], device_float());
    $places = [4199, 3, 4199, 7, 8, 9, 10, 11, 12];
    $expect('added rows', $table->addAt($places, $m[':9, :8'])['-1, 0'], $rows[0][0] + $rows[2][0]);
    $expect('written rows', $table->with($places, $m[':9, :8'])['-1, 0'], $rows[2][0]);
    $reversing = NDArray::eye(18, dtype: device_float())->flip(0) * 2;
    $solution = OpenCL\Linalg::solve($reversing, $a[':18'] * 2);
    $expect('middling system', $solution, array_reverse(array_slice($values, 0, 18)));
    // A query of zeros gives each key the same weight.
    $cache = $a[':2560']->reshape([512, 5]);
    $attended = OpenCL\NN::attention(NDArray::zeros([1, 5], device_float()), $cache, $cache);
    $cacheColumns = array_map(null, ...array_chunk(array_slice($values, 0, 2560), 5));
    $expect('attention', ($attended[0] * 512)->round(), array_map('array_sum', $cacheColumns));
    $wrong = array_keys($results, false);
    printf("%d of %d right%s\n", count($results) - count($wrong), count($results), implode(', ', ['', ...$wrong]));
}

/** Oclgrind prints what it finds among the output. */
function check_under_oclgrind(string $style): void
{
    $code = 'require $argv[1]; echo OpenCL\Context::default()->device->name, ": "; check_every_kernel();'
        . 'compare_products(tile_cases() + convolution_cases());';
    $simulator = ['OCL_ICD_VENDORS' => OCLGRIND_DRIVER, 'OCLGRIND_DATA_RACES' => '1'];
    $simulator += ['OCLGRIND_UNIFORM_WRITES' => '1', 'OCLGRIND_MAX_ERRORS' => '3', 'OPENCL_DEVICE' => null];
    echo run_php(['-d', "opencl.array_kernels=$style", '-r', $code, __FILE__], $simulator)[1];
}
