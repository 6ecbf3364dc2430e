--TEST--
Random numbers follow their distributions, and a seed gives the same on every device
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
// The published first block of Philox4x32-10 for a zero key and counter starts 6627e8d5 e169c58d.
$bits = NDArray::integers([1], PHP_INT_MIN, PHP_INT_MAX, seed: 0)->item();
check("Philox", $bits ^ PHP_INT_MIN, 0x6627e8d5e169c58d);
$count = 200_000;
[$uniform, $normal] = [NDArray::uniform([$count], -1, 3, seed: 7), NDArray::normal([$count], 5, 2, seed: 7)];
$dice = NDArray::integers([$count], 1, 6, DType::UInt8, seed: 7);
$near = fn (float $actual, float $expected) => abs($actual - $expected) < 0.02;
[$u, $n] = [$uniform->toArray(), $normal->toArray()];
check("uniform", [min($u) >= -1, max($u) < 3, $near(array_sum($u) / $count, 1)], [true, true, true]);
$within = fn (int $deviations) => count(array_filter($n, fn ($x) => abs($x - 5) < 2 * $deviations)) / $count;
check("normal", [$near(array_sum($n) / $count, 5), round($within(1), 2), round($within(3), 3)], [true, 0.68, 0.997]);
$faces = array_map(fn ($hits) => round($hits / $count * 6, 1), array_count_values($dice->toArray()));
ksort($faces);
check("both ends are drawn", $faces, array_fill(1, 6, 1.0));
check("half stays below its end", NDArray::uniform([$count], dtype: DType::Float16)->max()->item() < 1, true);
check("no seed", NDArray::uniform([4])->toArray() === NDArray::uniform([4])->toArray(), false);
echo implode(" ", array_map(fn ($a) => hash("crc32b", $a->toBytes()), [$uniform, $normal, $dice])), "\n";
?>
--EXPECT--
Philox: ok
uniform: ok
normal: ok
both ends are drawn: ok
half stays below its end: ok
no seed: ok
dd40e3f8 a7f67b41 8c1e8133
