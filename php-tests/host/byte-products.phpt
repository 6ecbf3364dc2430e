--TEST--
Products of bytes are exact on the host, in every layout, with zero points, and where their sums pass 31 bits
--INI--
opencl.array_backend=host
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/../common.inc';

function bytes(int $rows, int $columns, DType $dtype, bool $isTransposed): NDArray
{
    $bytes = implode(array_map(fn () => chr(mt_rand(0, 255)), range(1, $rows * $columns)));
    return $isTransposed
        ? NDArray::fromBytes($bytes, $dtype, [$columns, $rows])->transpose()
        : NDArray::fromBytes($bytes, $dtype, [$rows, $columns]);
}

function plain_product(array $a, array $b): array
{
    $dot = fn (array $row, int $n) => array_sum(array_map(fn ($x, $other) => $x * $other[$n], $row, $b));
    return array_map(fn (array $row) => array_map(fn (int $n) => (int) $dot($row, $n), array_keys($b[0])), $a);
}

mt_srand(1);
$wrong = [];
for ($case = 0; $case < 48; $case++) {
    [$m, $n, $k] = [mt_rand(16, 40), mt_rand(16, 70), [1, 2, 7, 64, 255, 601][$case % 6]];
    $types = [DType::Int8, DType::UInt8];
    $a = bytes($m, $k, $types[mt_rand(0, 1)], (bool) mt_rand(0, 1));
    $b = bytes($k, $n, $case < 12 ? $a->dtype : $types[mt_rand(0, 1)], (bool) mt_rand(0, 1));
    $wide = [null, DType::Float32, DType::Int32, DType::Float64][intdiv($case, 12)];
    $centred = fn (NDArray $x, NDArray $zeroPoints) => $x->astype($wide) - $zeroPoints->astype($wide);
    $points = [bytes(1, 1, $a->dtype, false), bytes(1, $n, $b->dtype, false)];
    $factors = fn () => $wide ? [$centred($a, $points[0]), $centred($b, $points[1])] : [$a, $b];
    $got = $factors()[0]->matmul($factors()[1])->astype(DType::Int64)->toArray();
    if ($got !== plain_product(...array_map(fn (NDArray $factor) => $factor->toArray(), $factors()))) {
        $wrong[] = $case;
    }
}
check('wrong cases', $wrong, []);

foreach ([33_000, 34_000] as $k) {
    $full = NDArray::fromBytes(str_repeat("\xff", 16 * $k), DType::UInt8, [16, $k]);
    $product = $full->astype(DType::Float64)->matmul($full->transpose()->astype(DType::Float64));
    check("$k products", [$product->min()->item(), $product->max()->item()], [255.0 * 255 * $k, 255.0 * 255 * $k]);
}
?>
--EXPECT--
wrong cases: ok
33000 products: ok
34000 products: ok
