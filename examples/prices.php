<?php

// From a database to a JSON response: fits flats' prices to their features, and keeps the model between runs.
//   prices.php DATABASE [AREA [ROOMS [AGE]]]
// The SQLite file has a table `flats`. If the file is not there, it is made and filled with invented flats.

declare(strict_types=1);

use OpenCL\NDArray;

const FEATURES = ['area', 'rooms', 'age'];

final class PriceModel
{
    public function __construct(
        public readonly NDArray $mean,
        public readonly NDArray $scale,
        public readonly NDArray $weights,
        public readonly float $base,
    ) {
    }

    /** Least squares on standardised features. A missing feature counts as the mean. */
    public static function fit(NDArray $features, NDArray $prices): self
    {
        $mean = $features->mean(0, skipNan: true);
        $scale = $features->std(0, skipNan: true)->maximum(1e-6);
        $x = self::standardise($features, $mean, $scale);
        $base = (float) $prices->mean();
        for ($step = 0, $weights = NDArray::zeros($mean->shape); $step < 500; $step++) {
            $weights = ($weights - 0.3 * ($x->matmul($weights) + $base - $prices)->matmul($x) / count($x))->eval();
        }
        return new self($mean, $scale, $weights, $base);
    }

    public function predict(NDArray $features): NDArray
    {
        return self::standardise($features, $this->mean, $this->scale)->matmul($this->weights) + $this->base;
    }

    private static function standardise(NDArray $features, NDArray $mean, NDArray $scale): NDArray
    {
        return $features->isnan()->where(0, ($features - $mean) / $scale);
    }
}

function invent_flats(PDO $database): void
{
    $database->exec('CREATE TABLE flats (street TEXT, area REAL, rooms INTEGER, age INTEGER, price REAL)');
    $database->beginTransaction();
    $insert = $database->prepare('INSERT INTO flats VALUES (?, ?, ?, ?, ?)');
    for (mt_srand(1), $flat = 0; $flat < 2000; $flat++) {
        [$area, $age] = [mt_rand(250, 1500) / 10, mt_rand(0, 80)];
        $rooms = intdiv((int) $area, 30) + mt_rand(1, 2);
        $price = 40_000 + 3000 * $area + 5000 * $rooms - 600 * $age + mt_rand(-9000, 9000);
        $insert->execute(["Street $flat", $area, $rooms, $flat % 9 ? $age : null, $flat % 50 ? $price : null]);
    }
    $database->commit();
}

/**
 * Ends the script with a response that names the cell, if one is not a number.
 *
 * @param iterable<mixed> $values
 * @param list<string>|null $columns
 */
function numbers_of(iterable $values, ?array $columns = null): NDArray
{
    try {
        return NDArray::from($values, columns: $columns);
    } catch (TypeError $error) {
        echo json_encode(['error' => strstr($error->getMessage(), '[')]), "\n";
        exit(1);
    }
}

$path = $argv[1] ?? exit("Usage: prices.php DATABASE [AREA [ROOMS [AGE]]]\n");
$isNew = !file_exists($path);
$database = new PDO("sqlite:$path");
if ($isNew) {
    invent_flats($database);
}

$database->exec('CREATE TABLE IF NOT EXISTS models (model TEXT)');
$stored = $database->query('SELECT model FROM models')->fetchColumn();
if ($stored === false) {
    $rows = $database->query('SELECT * FROM flats WHERE price IS NOT NULL');
    $table = numbers_of($rows, [...FEATURES, 'price']);
    $model = PriceModel::fit($table[':, :-1'], $table[':, -1']);
    $database->prepare('INSERT INTO models VALUES (?)')->execute([serialize($model)]);
} else {
    $model = unserialize($stored, ['allowed_classes' => [PriceModel::class, NDArray::class]]);
}

$flat = numbers_of(array_combine(FEATURES, array_pad(array_slice($argv, 2, 3), 3, NAN)));
echo json_encode([
    'fitted_now' => $stored === false,
    'price' => $model->predict($flat),
    'price_per_unit' => array_combine(FEATURES, ($model->weights / $model->scale)->toArray()),
]), "\n";
