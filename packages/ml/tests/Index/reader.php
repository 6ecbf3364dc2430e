<?php

// A process for ReadOnlyTest, which may only read the index: reader.php PATH
// For each line of input it opens the index, and prints the distinct scores of a search. For "write" it tries a change.

declare(strict_types=1);

use OpenCL\ML\Index\IndexException;
use OpenCL\ML\VectorIndex;
use OpenCL\NDArray;

require __DIR__ . '/../../autoload.php';

// The other user may not be allowed to read the package.
foreach ([...glob(__DIR__ . '/../../src/Index/*.php'), __DIR__ . '/../../src/Hit.php'] as $file) {
    require_once $file;
}
class_exists(VectorIndex::class);
$user = posix_getpwnam('www-data') ?: posix_getpwnam('nobody');
posix_setgid($user['gid']) && posix_setuid($user['uid']) || exit("Cannot change the user\n");

while ($line = fgets(STDIN)) {
    try {
        $index = VectorIndex::open($argv[1]);
        if ($line === "write\n") {
            $index->delete(['a1']);
        }
        $hits = $index->search(NDArray::ones([$index->dimensions]) / $index->dimensions, 1000);
        echo count($hits), ' of ', implode(', ', array_unique(array_column($hits, 'score'))), "\n";
    } catch (IndexException $error) {
        echo $error->getMessage(), "\n";
    }
    unset($index);
}
