<?php

// Records the running build as a release, for the tests in php-tests/release/: its surface, and files that it writes.
// Each device that it sees gives a program binary, so let it see PoCL and rusticl:
//
//     RUSTICL_ENABLE=llvmpipe ./dev run tools/record-release.php NAME

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\Device;
use OpenCL\DType;
use OpenCL\NDArray;
use OpenCL\Type;

require __DIR__ . '/../php-tests/release/surface.inc';

/** For each DType: its type in OpenCL C, and values at its edges. */
const EDGES = [
    'Bool' => ['bool', [true, false, false, true]],
    'Int8' => ['char', [-128, 127, -1]],
    'Int16' => ['short', [-32768, 32767, -1]],
    'Int32' => ['int', [-2147483648, 2147483647, -1]],
    'Int64' => ['long', [PHP_INT_MIN, PHP_INT_MAX, -1]],
    'UInt8' => ['uchar', [255, 128]],
    'UInt16' => ['ushort', [65535, 32768]],
    'UInt32' => ['uint', [4294967295, 2147483648]],
    'UInt64' => ['ulong', [-1, PHP_INT_MIN]],
    'Float16' => ['half', [0.1, 65504.0, -0.0, -INF, NAN]],
    'Float32' => ['float', [0.1, 3.4e38, -0.0, -INF, NAN]],
    'Float64' => ['double', [0.1, PHP_FLOAT_MAX, -0.0, -INF, NAN]],
];

const SHAPES = ['0-d' => [], 'empty' => [0], 'empty-3-d' => [2, 0, 3], 'list' => [5], '3-d' => [2, 3, 4]];

/** A program, and what it makes of one input. Its first parameter is the buffer. */
const PROGRAM = [
    'source' => 'kernel void scale(global int *values, float factor, short offset)'
        . ' { size_t i = get_global_id(0); values[i] = (int)(values[i] * factor) + offset; }',
    'kernel' => 'scale',
    'parameters' => ['values', 'factor', 'offset'],
    'input' => [2, 4, 6, 8],
    'scalars' => [2.5, -1],
    'output' => [4, 9, 14, 19],
];

/**
 * Writes one entry on each line.
 *
 * @param iterable<string, array<string, mixed>> $entries
 */
function write_index(string $path, iterable $entries): void
{
    $flags = JSON_UNESCAPED_SLASHES | JSON_PRESERVE_ZERO_FRACTION | JSON_THROW_ON_ERROR;
    $lines = [];
    foreach ($entries as $name => $entry) {
        $lines[] = json_encode($name, $flags) . ': ' . json_encode($entry, $flags);
    }
    file_put_contents($path, "{\n" . implode(",\n", $lines) . "\n}\n");
    echo basename($path), ': ', count($lines), " entries\n";
}

/** @return Generator<string, array<string, mixed>> */
function store_types(string $folder): Generator
{
    $scalars = array_map(fn (array $edges): string => $edges[0], EDGES);
    $point = Type::struct('Point', ['mass' => 'float', 'position' => 'float3']);
    $packed = Type::struct('Header', ['tag' => 'uchar', 'length' => 'ulong', 'weight' => 'half'], packed: true);
    $types = [
        'scalar' => Type::of('int'),
        'vector' => Type::of('ushort16'),
        'vector-of-three' => Type::of('float3'),
        'array' => Type::array('double', 3),
        'array-of-arrays' => Type::array(Type::array('short2', 3), 2),
        'array-of-structs' => Type::array($point, 2),
        'struct' => $point,
        'struct-of-every-scalar' => Type::struct('Scalars', $scalars),
        'packed-struct' => $packed,
        'nested-struct' => Type::struct('Body', ['header' => $packed, 'path' => Type::array($point, 2)]),
    ];
    mkdir("$folder/types");
    foreach ($types as $kind => $type) {
        file_put_contents("$folder/types/$kind.ser", serialize($type));
        // Bytes that differ from their neighbours show a moved field, and ones this small make only finite floats.
        $pattern = implode(array_map(fn (int $offset): string => chr($offset % 61 + 1), range(0, $type->size - 1)));
        $values = cl_unpack($type, $pattern);
        yield "types/$kind.ser" => [
            'name' => $type->name,
            'size' => $type->size,
            'alignment' => $type->alignment,
            'values' => $values,
            'bytes' => bin2hex(cl_pack($type, $values)),
        ];
    }
}

/** @return Generator<string, array<string, mixed>> */
function store_arrays(string $folder, Context $context): Generator
{
    mkdir("$folder/arrays");
    foreach (array_filter(DType::cases(), fn (DType $dtype): bool => $dtype !== DType::BFloat16) as $dtype) {
        [$scalar, $edges] = EDGES[$dtype->name];
        foreach (SHAPES as $label => $shape) {
            $values = [];
            for ($index = 0; $index < array_product($shape); $index++) {
                $values[] = $edges[$index] ?? ($dtype === DType::Bool ? $index % 5 === 0 : $index);
            }
            $bytes = cl_pack(Type::of($scalar), $values);
            $file = 'arrays/' . strtolower($dtype->name) . "-$label.npy";
            NDArray::fromBytes($bytes, $dtype, $shape, $context)->save("$folder/$file");
            yield $file => ['dtype' => $dtype->name, 'shape' => $shape, 'bytes' => bin2hex($bytes)];
        }
    }
}

/** @return Generator<string, array<string, mixed>> */
function draw_numbers(Context $context): Generator
{
    $draws = [
        ['integers', DType::Int64, ['min' => PHP_INT_MIN, 'max' => PHP_INT_MAX]],
        ['integers', DType::Int32, ['min' => -1000, 'max' => 1000]],
        ['integers', DType::UInt8, ['min' => 1, 'max' => 6]],
    ];
    foreach ([DType::Float16, DType::Float32, DType::Float64] as $dtype) {
        array_push($draws, ['uniform', $dtype, []], ['uniform', $dtype, ['min' => -1.5, 'max' => 3.0]]);
        array_push($draws, ['normal', $dtype, []], ['normal', $dtype, ['mean' => 5.0, 'std' => 0.3]]);
    }
    foreach ($draws as [$method, $dtype, $range]) {
        foreach ([0, 42, -7_000_000_000] as $seed) {
            $arguments = ['shape' => [3, 11], ...$range, 'seed' => $seed];
            $drawn = NDArray::$method(...$arguments, dtype: $dtype, context: $context);
            yield "$method(" . implode(', ', $range) . ") of $dtype->name, seed $seed" => [
                'method' => $method,
                'dtype' => $dtype->name,
                'arguments' => $arguments,
                'bytes' => bin2hex($drawn->toBytes()),
            ];
        }
    }
}

/** @return Generator<string, array<string, mixed>> */
function store_programs(string $folder): Generator
{
    mkdir("$folder/programs");
    foreach (array_column(Device::all(), null, 'platformName') as $platform => $device) {
        $program = cl_create_program_with_source(cl_create_context($device), PROGRAM['source']);
        cl_build_program($program) or fail("the program does not build on $device->name");
        $file = 'programs/' . preg_replace('/\W+/', '-', strtolower($platform)) . '.bin';
        file_put_contents("$folder/$file", cl_get_program_info($program, CL_PROGRAM_BINARIES)[0]);
        yield $file => PROGRAM;
    }
}

function fail(string $message): never
{
    fwrite(STDERR, "$message\n");
    exit(1);
}

preg_match('/^\w[\w.-]*$/D', $argv[1] ?? '') or fail('usage: record-release.php NAME');
$folder = dirname(__DIR__) . "/php-tests/release/$argv[1]";
file_exists($folder) and fail("$argv[1] is recorded already, and a record never changes");
$withDoubles = array_filter(Device::all(), fn (Device $device): bool => $device->supports('cl_khr_fp64'));
$context = new Context(reset($withDoubles) ?: fail('Float64 arrays need a device with cl_khr_fp64, such as PoCL'));

mkdir($folder);
write_index("$folder/surface.json", reflect_surface());
write_index("$folder/types.json", store_types($folder));
write_index("$folder/arrays.json", store_arrays($folder, $context));
write_index("$folder/random.json", draw_numbers($context));
write_index("$folder/programs.json", store_programs($folder));
