<?php

// Runs random NDArray programs against NumPy 2: compare-with-numpy.php SEED COUNT [K] [crossing]
// Each K seeds in a row differ only in lengths, offsets, scalars and data, so a long run compiles far fewer kernels.
// opencl.array_backend chooses where they run. With "crossing" each step may run on another side.
// It needs a python3 that has NumPy 2, or the copy that ./dev test installs: PYTHONPATH=target/python.

declare(strict_types=1);

require __DIR__ . '/../php-tests/arrays/arrays.inc';

ini_set('memory_limit', '-1');
[$seed, $count, $alike] = [(int) ($argv[1] ?? 0), (int) ($argv[2] ?? 100), max(1, (int) ($argv[3] ?? 1))];
exit(compare_with_numpy($seed, $count, $alike, in_array('crossing', $argv, true)) ? 0 : 1);
