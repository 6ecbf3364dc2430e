<?php

// Products and convolutions against NumPy. Values are small whole numbers, so every sum is exact in any order.

use OpenCL\DType;
use OpenCL\NDArray;
use OpenCL\NN;

require_once __DIR__ . '/arrays.inc';

const NUMPY_PRODUCTS = <<<'PYTHON'
    import json, zlib
    from numpy.lib.stride_tricks import sliding_window_view
    def made(shape, salt=0, low=-3):
        count = np.arange(int(np.prod(shape))) + salt * 977
        return (count * (count + 40503) // 64 % 7 + low).astype("d").reshape(shape)
    def windows(x, size, stride, padding, dilation=(1, 1), fill=0):
        margins = [(0, 0)] * (x.ndim - 2) + [(p, p) if np.isscalar(p) else p for p in padding]
        x = np.pad(x, margins, constant_values=fill)
        reach = [(s - 1) * d + 1 for s, d in zip(size, dilation)]
        return sliding_window_view(x, reach, (-2, -1))[..., ::stride[0], ::stride[1], ::dilation[0], ::dilation[1]]
    def conv(x, w, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
        parts = zip(np.split(windows(x, w.shape[2:], stride, padding, dilation), groups, -5), np.split(w, groups))
        return np.concatenate([np.einsum("...chwij,ocij->...ohw", *part, optimize=True) for part in parts], -3)
    for source in json.loads(sys.argv[1]):
        result = np.asarray(eval(source), "d") + 0.0
        print(json.dumps([result.shape, zlib.crc32(result.astype("f").tobytes())]))
    PYTHON;

/** The same as made() in NUMPY_PRODUCTS. */
function made(array $shape, DType $dtype = DType::Float32, int $salt = 0, int $low = -3): NDArray
{
    $count = NDArray::arange(array_product($shape)) + $salt * 977;
    $values = ((($count * ($count + 40503))->floorDiv(64) % 7 + $low)->astype(DType::Int8))->eval();
    return $values->astype($dtype)->eval()->reshape($shape);
}

/** @param array<string, Closure(): NDArray> $cases by NumPy's expression, after which may come a comment */
function compare_products(array $cases): bool
{
    $answers = explode("\n", trim(numpy(NUMPY_PRODUCTS, json_encode(array_keys($cases)))));
    $right = 0;
    foreach (array_keys($cases) as $number => $source) {
        $result = $cases[$source]()->eval();
        $bytes = ($result->astype(DType::Float32) + 0)->toBytes();
        [$result->shape, crc32($bytes)] === json_decode($answers[$number]) ? $right++ : print("wrong: $source\n");
    }
    $areAllRight = $right > 0 && $right === count($cases);
    echo $areAllRight ? 'all right' : "$right of " . count($cases) . ' right', "\n";
    return $areAllRight;
}

/**
 * @param string $layouts for each operand: n as it lies, t transposed, s every other column, o off its alignment
 * @return array<string, Closure(): NDArray>
 */
function product_case(
    array $batch,
    int $rows,
    int $depth,
    int $columns,
    string $layouts,
    DType $dtype,
    bool $fast = false,
): array {
    $low = $dtype->name[0] === 'U' ? 0 : -3;
    $operand = function (int $salt, int $height, int $width) use ($batch, $layouts, $dtype, $low): array {
        $order = [...array_keys($batch), count($batch) + 1, count($batch)];
        [$stored, $text, $view] = match ($layouts[$salt]) {
            'n' => [[$height, $width], '', fn ($x) => $x],
            't' => [[$width, $height], '.mT', fn ($x) => $x->transpose($order)],
            's' => [[$height, 2 * $width], '[..., ::2]', fn ($x) => $x['..., ::2']],
            'o' => [[$height, $width + 1], '[..., 1:]', fn ($x) => $x['..., 1:']],
        };
        $shape = [...$batch, ...$stored];
        $source = 'made(' . json_encode($shape) . ", $salt, $low)$text";
        return [$source, fn () => $view(made($shape, $dtype, $salt, $low))];
    };
    [[$first, $a], [$second, $b]] = [$operand(0, $rows, $depth), $operand(1, $depth, $columns)];
    $wide = match ($dtype) {
        DType::Float16, DType::BFloat16 => DType::Float32,
        DType::Int8, DType::UInt8 => DType::Int32,
        default => null,
    };
    return ["$first @ $second # $dtype->name $fast" => fn () => $a()->matmul($b(), $wide, $fast)];
}

/** Each way to read a factor, and each kind of tile, at sizes that cross them. */
function tile_cases(): array
{
    return [
        ...product_case([], 36, 44, 40, 'nn', DType::Float32),
        ...product_case([], 20, 132, 36, 'tt', DType::Float32),
        ...product_case([], 131, 19, 37, 'ot', DType::Int32),
        ...product_case([2], 70, 3, 3, 'nn', DType::Float32),
        ...product_case([], 5, 2100, 7, 'ts', DType::Int8),
    ];
}

function convolution_cases(): array
{
    return [
        'conv(made([2, 3, 9, 18]), made([10, 3, 3, 3], 1), padding=(1, 1)) + made([10, 1, 1], 2)'
            => fn () => NN::conv2d(made([2, 3, 9, 18]), made([10, 3, 3, 3], salt: 1), made([10], salt: 2), padding: 1),
        'conv(made([4, 9, 21]), made([4, 1, 3, 3], 1), padding=(1, 1), groups=4)'
            => fn () => NN::conv2d(made([4, 9, 21]), made([4, 1, 3, 3], salt: 1), padding: 'same', groups: 4),
        'windows(made([2, 3, 11, 29]) - 4, (3, 3), (2, 2), (1, 1), fill=-99).max((-2, -1))'
            => fn () => NN::maxPool2d(made([2, 3, 11, 29]) - 4, 3, 2, 1),
    ];
}

/** Awkward sizes in every layout and type. The same seed gives the same cases. */
function random_product_cases(int $seed, int $count, array $dtypes, int $largest = 300): array
{
    mt_srand($seed);
    $pick = fn (array $choices) => $choices[mt_rand(0, count($choices) - 1)];
    $sizes = [0, 1, 2, 3, 7, 8, 16, 16, 17, 31, 32, 48, 64, 65, 96, 127, 128, 129, 256, 257, 272, 389, 512];
    array_push($sizes, 1024, 1031, 2064);
    $size = fn () => $pick(array_values(array_filter($sizes, fn ($size) => $size <= $largest)));
    for ($cases = []; count($cases) < $count;) {
        $batch = $pick([[], [], [], [3], [2, 2]]);
        $layouts = $pick(['nn', 'nn', 'nt', 'nt', 'tn', 'tt', 'so', 'ot']);
        $cases += product_case($batch, $size(), $size(), $size(), $layouts, $pick($dtypes), mt_rand(0, 1) === 1);
    }
    return $cases;
}

/** Convolutions, pools and filters with every kind of argument. */
function random_convolution_cases(int $seed, int $count, array $dtypes): array
{
    mt_srand($seed);
    $pick = fn (...$choices) => $choices[mt_rand(0, count($choices) - 1)];
    $pair = fn (...$choices) => $pick(array_fill(0, 2, $pick(...$choices)), [$pick(...$choices), $pick(...$choices)]);
    for ($cases = []; count($cases) < $count;) {
        [$dtype, $size] = [$pick(...$dtypes), $pair(1, 2, 3, 3, 5)];
        [$stride, $dilation] = [$pair(1, 1, 2, 3), $pair(1, 1, 1, 2)];
        [$groups, $padding] = [$pick(1, 1, 2, 3), array_map(fn ($length) => mt_rand(0, intdiv($length, 2)), $size)];
        $weight = [$groups * $pick(1, 2, 7, 33), $pick(1, 1, 3, 16), ...$size];
        $shape = [...$pick([], [1], [3]), $groups * $weight[1], ...$pair(9, 14, 17, 37)];
        [$x, $w, $s, $p, $d] = array_map(json_encode(...), [$shape, $weight, $stride, $padding, $dilation]);
        $convolved = "conv(made($x), made($w, 1), $s, $p, $d, $groups) + made([$weight[0], 1, 1], 2)";
        $cases += match (mt_rand(0, 3)) {
            0 => ["windows(made($x) - 4, " . json_encode($size) . ", $s, $p, fill=-99).max((-2, -1)) # $dtype->name"
                => fn () => NN::maxPool2d(made($shape, $dtype) - 4, $size, $stride, $padding)],
            default => ["$convolved # $dtype->name" => fn () => NN::conv2d(
                made($shape, $dtype),
                made($weight, $dtype, 1),
                made([$weight[0]], $dtype, 2),
                $stride,
                $padding,
                $dilation,
                $groups,
            )],
        };
    }
    return $cases;
}
