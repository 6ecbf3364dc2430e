--TEST--
topk() and sort() are stable at every k and length
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/every_kernel.inc';
mt_srand(3);
foreach ([5, 1025, 2049, 4097, 70001] as $length) {
    $rows = [whole_numbers($length, -500, 500), whole_numbers($length, 0, 2)];
    [$a, $orders] = [NDArray::from($rows), array_map(fn ($row) => stable_order($row, true), $rows)];
    $isWrong = function (int $k) use ($a, $rows, $orders) {
        $best = array_map(fn ($order) => array_slice($order, 0, $k), $orders);
        $values = array_map(fn ($row, $at) => array_map(fn ($i) => $row[$i], $at), $rows, $best);
        return array_map(fn ($result) => $result->toArray(), $a->topk($k)) !== [$values, $best];
    };
    check("$length", array_filter([1, 4, 33, 100, 1000, 5000, $length], fn ($k) => $k <= $length && $isWrong($k)), []);
}
foreach ([7, 9000] as $length) {
    $values = array_map(fn () => [-0.0, 0.0, 1.0, -1.0][mt_rand(0, 3)], range(1, $length));
    $sorted = pack('g*', ...array_map(fn ($i) => $values[$i], stable_order($values)));
    check("$length zeros of both signs", NDArray::from($values, OpenCL\DType::Float32)->sort()->toBytes() === $sorted, true);
}
?>
--EXPECT--
5: ok
1025: ok
2049: ok
4097: ok
70001: ok
7 zeros of both signs: ok
9000 zeros of both signs: ok
