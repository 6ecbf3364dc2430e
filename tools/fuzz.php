<?php

// Calls the whole cl_* surface at random, and fails on a crash, a hang, a panic, a leak or stray bytes in a read.

namespace OpenCL\Fuzz;

foreach (glob(__DIR__ . '/fuzz/*.php') as $file) {
    require $file;
}

const DEFAULTS = [
    'seed' => 1, 'calls' => 20000, 'round' => 10000, 'costly' => 30, 'launches' => 400, 'patience' => 120, 'trace' => 0,
];
const USAGE = <<<'TEXT'
    Usage: ./dev run tools/fuzz.php [--OPTION=N...] [--trace]

      --seed=1        the first round's seed; each further round takes the next
      --calls=20000   calls in all
      --round=10000   calls in a round, which starts with two contexts and two builds, and ends with a leak check
      --costly=30     further contexts, builds and links in 10,000 calls
      --launches=400  kernel launches in 10,000 calls
      --patience=120  seconds after which one call counts as a hang
      --trace         print each call before it is made, and its outcome

    OPENCL_DEVICE chooses the device.

    TEXT;

$options = DEFAULTS;
foreach (array_slice($argv, 1) as $argument) {
    if (!preg_match('/^--(\w+)(?:=(\d+))?$/', $argument, $match) || !isset($options[$match[1]])) {
        fwrite(STDERR, USAGE);
        exit(2);
    }
    $options[$match[1]] = (int) ($match[2] ?? 1);
}

$progressFile = getenv(PROGRESS_VARIABLE);
exit($progressFile === false ? supervise(__FILE__, $options) : work($options, $progressFile));
