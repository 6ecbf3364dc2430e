--TEST--
The host's convolutions agree with plain loops, whatever the size, stride, padding and dilation
--INI--
opencl.array_backend=host
--FILE--
<?php
use OpenCL\{DType, NDArray, NN};

function filtered(array $plane, array $filter, array $size, array $stride, array $padding, array $dilation): array
{
    $result = array_fill(0, $size[0], array_fill(0, $size[1], 0.0));
    foreach ($result as $y => $row) {
        foreach (array_keys($row) as $x) {
            foreach ($filter as $down => $weights) {
                $line = $plane[$y * $stride[0] + $down * $dilation[0] - $padding[0]] ?? [];
                foreach ($weights as $across => $weight) {
                    $result[$y][$x] += $weight * ($line[$x * $stride[1] + $across * $dilation[1] - $padding[1]] ?? 0);
                }
            }
        }
    }
    return $result;
}

mt_srand(3);
$right = 0;
for ($case = 0; $case < 400; $case++) {
    // Mostly small planes, and some that are cut into bands of rows or into parts of one row.
    [$height, $width] = match ($case % 50) {
        0 => [2, mt_rand(4100, 9000)],
        1, 2 => [mt_rand(80, 120), mt_rand(60, 90)],
        default => [mt_rand(1, 12), mt_rand(1, 40)],
    };
    $stride = [mt_rand(1, 3), mt_rand(1, 3)];
    $dilation = [mt_rand(1, 2), mt_rand(1, 2)];
    $padding = [mt_rand(0, 4), mt_rand(0, 9)];
    $longest = fn (int $axis, int $length) => intdiv($length + 2 * $padding[$axis] - 1, $dilation[$axis]) + 1;
    $filterSize = [mt_rand(1, min(5, $longest(0, $height))), mt_rand(1, min(9, $longest(1, $width)))];
    $dtype = mt_rand(0, 1) ? DType::Float32 : DType::Float64;
    $planes = NDArray::integers([2, $height, $width], -9, 9, seed: $case)->astype($dtype);
    $filters = NDArray::integers([2, 1, ...$filterSize], -9, 9, seed: $case + 1)->astype($dtype);

    $result = NN::conv2d($planes, $filters, null, $stride, $padding, $dilation, groups: 2);
    $size = array_slice($result->shape, 1);
    $expect = fn ($plane, $filter) => filtered($plane, $filter[0], $size, $stride, $padding, $dilation);
    $right += $result->toArray() == array_map($expect, $planes->toArray(), $filters->toArray());
}
echo "$right of 400 right\n";
?>
--EXPECT--
400 of 400 right
