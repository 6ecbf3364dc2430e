<?php

// Records the running build as a release, for the tests in php-tests/release/: its names, the programs in its manual,
// and files of each format that is named. Each device that it sees gives a program binary, so let it see two:
//
//     RUSTICL_ENABLE=llvmpipe ./dev run tools/record-release.php NAME [types] [arrays] [sets] [programs] [search]

declare(strict_types=1);

use OpenCL\Device;
use OpenCL\DType;
use OpenCL\NDArray;
use OpenCL\Type;
use Search\Passage;
use Search\SearchIndex;

require __DIR__ . '/../examples/search/SearchIndex.php';
require __DIR__ . '/../php-tests/manual/blocks.inc';
require __DIR__ . '/../php-tests/release/names.inc';

/** For each real DType: its type in OpenCL C, and values at its edges. OpenCL C has no BFloat16, so those are bits. */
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
    'BFloat16' => ['ushort', [0x3dcd, 0x7f7f, 0x8000, 0xff80, 0x7fc0]],
    'Float32' => ['float', [0.1, 3.4e38, -0.0, -INF, NAN]],
    'Float64' => ['double', [0.1, PHP_FLOAT_MAX, -0.0, -INF, NAN]],
];

/** For each complex DType: the type of its two parts. */
const PARTS = ['Complex64' => 'Float32', 'Complex128' => 'Float64'];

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
 * @param iterable<string, array<mixed>> $entries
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

/** Copies the PHP blocks of the README and of docs/, each page's under its name. */
function store_manual(string $path): void
{
    $root = dirname(__DIR__);
    $text = "# The programs in the manual\n";
    foreach (["$root/README.md", ...glob("$root/docs/*.md")] as $page) {
        foreach (php_blocks(file_get_contents($page)) as $line => $code) {
            $text .= "\n## " . basename($page) . ", line $line\n\n```php\n$code```\n";
        }
    }
    file_put_contents($path, $text);
    echo basename($path), ': ', count(php_blocks($text)), " programs\n";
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

/**
 * An array that starts with its type's edges, and then counts.
 *
 * @param list<int> $shape
 * @return array{dtype: string, shape: list<int>, bytes: string} with the bytes in hexadecimal
 */
function known_array(DType $dtype, array $shape): array
{
    [$scalar, $edges] = EDGES[PARTS[$dtype->name] ?? $dtype->name];
    $count = array_product($shape) * (isset(PARTS[$dtype->name]) ? 2 : 1);
    $values = [];
    for ($index = 0; $index < $count; $index++) {
        $values[] = $edges[$index] ?? ($dtype === DType::Bool ? $index % 5 === 0 : $index);
    }
    return ['dtype' => $dtype->name, 'shape' => $shape, 'bytes' => bin2hex(cl_pack(Type::of($scalar), $values))];
}

/** @param array{dtype: string, shape: list<int>, bytes: string} $known */
function upload(array $known): NDArray
{
    return NDArray::fromBytes(hex2bin($known['bytes']), DType::of($known['dtype']), $known['shape']);
}

/** @return Generator<string, array<string, mixed>> One .npy file for each type and shape. */
function store_arrays(string $folder): Generator
{
    mkdir("$folder/arrays");
    foreach (array_filter(DType::cases(), fn (DType $dtype): bool => $dtype !== DType::BFloat16) as $dtype) {
        foreach (SHAPES as $label => $shape) {
            $file = 'arrays/' . strtolower($dtype->name) . "-$label.npy";
            $known = known_array($dtype, $shape);
            upload($known)->save("$folder/$file");
            yield $file => $known;
        }
    }
}

/** @return Generator<string, array<string, mixed>> Many arrays to a file, in each format that can hold many. */
function store_sets(string $folder): Generator
{
    // Doubles have files of their own, so that a device without them can open the rest.
    $sets = ['plain' => [], 'doubles' => []];
    foreach (DType::cases() as $dtype) {
        $set = in_array($dtype, [DType::Float64, DType::Complex128], true) ? 'doubles' : 'plain';
        $sets[$set][$dtype->name] = known_array($dtype, [2, 3]);
    }
    foreach (SHAPES as $label => $shape) {
        $sets['plain']["shapes.$label"] = known_array(DType::Int8, $shape);
    }

    mkdir("$folder/sets");
    $typeLackedBy = ['ser' => '', 'export' => '', 'npz' => 'BFloat16', 'safetensors' => 'Complex128'];
    foreach ($typeLackedBy as $format => $lackedType) {
        foreach ($sets as $set => $known) {
            unset($known[$lackedType]);
            $file = "sets/$set.$format";
            $arrays = array_map(upload(...), $known);
            match ($format) {
                'ser' => file_put_contents("$folder/$file", serialize($arrays)),
                'export' => file_put_contents("$folder/$file", var_export($arrays, true)),
                default => NDArray::saveAll("$folder/$file", $arrays),
            };
            yield $file => $known;
        }
    }
}

/** The smallest BERT: it has no layers, and each of its words has an axis to itself. */
function store_word_counter(string $folder): void
{
    $words = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', 'tea', 'cafe', 'milk'];
    $width = count($words);
    $config = ['model_type' => 'bert', 'hidden_act' => 'gelu', 'num_hidden_layers' => 0, 'layer_norm_eps' => 1e-12];
    mkdir($folder, recursive: true);
    file_put_contents("$folder/vocab.txt", implode("\n", $words) . "\n");
    file_put_contents("$folder/config.json", json_encode($config));
    file_put_contents("$folder/sentence_bert_config.json", json_encode(['max_seq_length' => 8]));
    file_put_contents("$folder/tokenizer_config.json", json_encode(['do_lower_case' => true]));
    NDArray::saveAll("$folder/model.safetensors", [
        'embeddings.word_embeddings.weight' => NDArray::eye($width, dtype: DType::Float32),
        'embeddings.token_type_embeddings.weight' => NDArray::zeros([1, $width], DType::Float32),
        'embeddings.position_embeddings.weight' => NDArray::zeros([8, $width], DType::Float32),
        'embeddings.LayerNorm.weight' => NDArray::ones([$width], DType::Float32),
        'embeddings.LayerNorm.bias' => NDArray::zeros([$width], DType::Float32),
    ]);
}

/** @return Generator<string, array<string, mixed>> An index of the search example, and all its hits for a question. */
function store_search(string $folder): Generator
{
    // With a name in a cache, and not a folder, the index holds no path.
    $model = 'models/word-counter';
    putenv("MODEL_CACHE=$folder/search");
    store_word_counter("$folder/search/$model");
    $passages = [
        new Passage('coffee.md', 1, 'Café café'),
        new Passage('hot drinks/thé.txt', 12, "Tea\nmilk"),
        new Passage('hot drinks/thé.txt', 40, '"Tea"'),
    ];
    $settings = ['model' => $model, 'reranker' => null, 'passage_prefix' => '', 'question_prefix' => 'milk '];
    SearchIndex::update("$folder/search/index.sqlite", $passages, $settings);
    $index = SearchIndex::open("$folder/search/index.sqlite");
    $hits = [];
    foreach ($index->search('tea') as [$score, $passage]) {
        $hits[] = ['score' => round($score, 3)] + array_filter((array) $passage);
    }
    yield 'search/index.sqlite' => ['question' => 'tea', 'hits' => $hits];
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

$writers = [
    'types' => store_types(...),
    'arrays' => store_arrays(...),
    'sets' => store_sets(...),
    'programs' => store_programs(...),
    'search' => store_search(...),
];
$release = $argv[1] ?? '';
$formats = array_slice($argv, 2);
if (!preg_match('/^\w[\w.-]*$/D', $release) || array_diff($formats, array_keys($writers))) {
    fail('usage: record-release.php NAME [' . implode('] [', array_keys($writers)) . ']');
}
$folder = dirname(__DIR__) . "/php-tests/release/$release";
file_exists($folder) and fail("$release is recorded already, and a record never changes");

mkdir($folder);
write_index("$folder/names.json", current_names());
store_manual("$folder/manual.md");
foreach ($formats as $format) {
    write_index("$folder/$format.json", $writers[$format]($folder));
}
