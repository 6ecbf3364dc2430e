<?php

// Calls the whole cl_* surface at random, and fails on a crash, a hang, a panic, a leak or stray bytes in a read.
// With --replay it also fails on a refusal of what C runs correctly, unless docs/safety.md gives the reason.

namespace OpenCL\Fuzz;

foreach ([...glob(__DIR__ . '/fuzz/*.php'), ...glob(__DIR__ . '/replay/*.php')] as $file) {
    require $file;
}

const DEFAULTS = [
    'seed' => 1, 'calls' => 20000, 'round' => 10000, 'costly' => 30, 'launches' => 400, 'patience' => 120, 'trace' => 0,
    'replay' => 0, 'keep' => 0,
];
const USAGE = <<<'TEXT'
    Usage: ./dev run tools/fuzz.php [--OPTION=N...] [--trace] [--keep]

      --seed=1        the first round's seed; each further round takes the next
      --calls=20000   calls in all
      --round=10000   calls in a round, which starts with two contexts and two builds, and ends with a leak check
      --costly=30     further contexts, builds and links in 10,000 calls
      --launches=400  kernel launches in 10,000 calls
      --patience=120  seconds after which one call counts as a hang
      --trace         print each call before it is made, and its outcome
      --replay=0      refused calls of each kind to make again in plain C, each in a process of its own
      --keep          keep the replay's C text and program

    OPENCL_DEVICE chooses the device. The replay needs a C compiler and cl.h, and honours CC, CFLAGS and LDFLAGS.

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
