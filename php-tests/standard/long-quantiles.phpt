--TEST--
Quantiles of long rows are those of PHP's sort(), whatever the order, ties and NaNs
--FILE--
<?php
require __DIR__ . '/../common.inc';

use OpenCL\DType;
use OpenCL\NDArray;

const LENGTH = 4097;

function quantiles(array $row, array $fractions, bool $skipNan): array
{
    $known = array_filter($row, fn ($value) => !is_nan($value));
    sort($known);
    return array_map(function (float $fraction) use ($known, $skipNan): ?float {
        $place = $fraction * (count($known) - 1);
        [$low, $high] = [$known[(int) floor($place)] ?? null, $known[(int) ceil($place)] ?? null];
        return count($known) < ($skipNan ? 1 : LENGTH) ? null : $low + ($high - $low) * ($place - floor($place));
    }, $fractions);
}

mt_srand(1);
$rows = fn (callable ...$makers) => array_map(fn ($make) => array_map($make, range(0, LENGTH - 1)), $makers);
$whole = $rows(
    fn ($i) => mt_rand(-30000, 30000),
    fn ($i) => $i,
    fn ($i) => -$i,
    fn ($i) => abs($i - 2000),
    fn ($i) => mt_rand(0, 2),
    fn ($i) => -32768,
    fn ($i) => $i % 2 ? 32767 : -32768,
);
$holed = $rows(fn ($i) => $i % 3 ? NAN : mt_rand(-999, 999), fn ($i) => $i === 7 ? NAN : $i, fn ($i) => NAN);
// These are exact in floats. The last list is too long for a selection.
$lists = [[0.5], [0.0, 1.0], [1 / 8192, 0.25, 0.25, 8191 / 8192], range(1 / 32, 1, 1 / 16), range(0, 1, 1 / 32)];

foreach ([[DType::Int16, $whole, false], [DType::Float32, [...$whole, ...$holed], false], [DType::Float32, $holed, true]] as [$dtype, $data, $skipNan]) {
    $wrong = 0;
    foreach ($lists as $fractions) {
        $found = NDArray::from($data, $dtype)->quantile($fractions, axis: 1, skipNan: $skipNan)->transpose()->toArray();
        foreach ($data as $number => $row) {
            foreach (quantiles($row, $fractions, $skipNan) as $at => $wanted) {
                $wrong += !($wanted === null ? is_nan($found[$number][$at]) : abs($found[$number][$at] - $wanted) < 0.01);
            }
        }
    }
    check($dtype->name . ($skipNan ? ', skipping NaN' : ''), $wrong, 0);
}
?>
--EXPECT--
Int16: ok
Float32: ok
Float32, skipping NaN: ok
