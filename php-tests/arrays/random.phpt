--TEST--
Random numbers follow their distributions, and a seed gives the same on every device
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
// SplitMix64 in Python's own integers. A seed's stream starts at that generator's first output.
$expected = numpy('
GAMMA, MASK = 0x9E3779B97F4A7C15, 2**64 - 1
def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31
assert mix(GAMMA) == 0xE220A8397B1DCDAF
print([mix(mix(7 + GAMMA) + i * GAMMA & MASK) - 2**63 for i in range(100)])');
check("SplitMix64", NDArray::integers([100], PHP_INT_MIN, PHP_INT_MAX, seed: 7)->toArray(), json_decode($expected));
// A normal number is the quantile of its word's lower 31 bits, with the highest for its sign.
$words = NDArray::integers([1 << 20], PHP_INT_MIN, PHP_INT_MAX, seed: 7) >> 32;
NDArray::saveAll($file = scratch_folder() . '/drawn.npz', ['words' => $words, 'normal' => NDArray::normal([1 << 20], seed: 7)]);
check("the normal's shape, to its tails", numpy('import statistics
drawn = np.load(sys.argv[1])
words, normal = drawn["words"], drawn["normal"]
some = np.concatenate([np.arange(5000), np.argsort(abs(normal))[-500:]])
exact = np.array([statistics.NormalDist().inv_cdf((w & 2**31 - 1 | 1) / 2**32) * (-1 if w < 0 else 1) for w in words[some].tolist()])
print(np.allclose(normal[some], exact, 3e-5, 2e-7), end="")', $file), 'True');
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
SplitMix64: ok
the normal's shape, to its tails: ok
uniform: ok
normal: ok
both ends are drawn: ok
half stays below its end: ok
no seed: ok
56349c25 284a17e3 47b5314a
