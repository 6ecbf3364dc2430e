<?php

// Finds the rows of a catalog with the largest dot product with one of them, on every device at once:
//   sharded-search.php CATALOG.npy [ROW] [K]
// With one CPU and PoCL, POCL_DEVICES="pthread pthread" gives two devices to try it on.

declare(strict_types=1);

use OpenCL\Device;
use OpenCL\NDArray;

require __DIR__ . '/lib/command.php';
require __DIR__ . '/lib/ShardedCatalog.php';

$path = $argv[1] ?? throw new InvalidArgumentException('Usage: sharded-search.php CATALOG.npy [ROW] [K]');
$rows = NDArray::load($path, map: true);
// With no device, load() has thrown and said what to install.
$catalog = new ShardedCatalog($rows, Device::all());

foreach ($catalog->shards as $first => $shard) {
    printf("%s has %d rows from %d on\n", $shard->context()->device->name, count($shard), $first);
}
foreach ($catalog->search($rows[(int) ($argv[2] ?? 0)], (int) ($argv[3] ?? 10)) as $row => $score) {
    printf("row %d: %.4f\n", $row, $score);
}
