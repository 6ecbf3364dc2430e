<?php

require __DIR__ . '/../common.inc';
require __DIR__ . '/servers.inc';
require __DIR__ . '/work.inc';

/** Runs $code in a new process for each $level of the API, so that each is the first to use the driver. */
function at_both_levels(string $code): void
{
    foreach (LEVELS as $level) {
        $start = sprintf('require %s; $level = "%s";', var_export(__DIR__ . '/work.inc', true), $level);
        [$status, $output] = run_php(['-r', $start . $code]);
        echo "$level:\n", trim($output), "\nexit status $status\n";
    }
}
