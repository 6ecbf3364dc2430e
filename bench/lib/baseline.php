<?php

declare(strict_types=1);

/**
 * Starts baseline.c on the default device.
 *
 * @return Closure(string, int): float has it do one piece of work, and returns the seconds that took
 */
function start_baseline(): Closure
{
    $command = [getenv('BENCH_BASELINE'), OpenCL\Context::default()->device->name];
    $process = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes);
    return function (string $work, int $amount) use ($process, $pipes): float {
        fwrite($pipes[0], "$work $amount\n");
        return (float) (fgets($pipes[1]) ?: throw new RuntimeException('the C baseline has stopped'));
    };
}
