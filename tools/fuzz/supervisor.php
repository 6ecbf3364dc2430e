<?php

// Watches the process that makes the calls, since that one cannot report its own crash or hang.

namespace OpenCL\Fuzz;

// Names the file in which the worker keeps its round's seed and its present call.
const PROGRESS_VARIABLE = 'OPENCL_FUZZ_PROGRESS';
// Ends the name of the file beside it, in which the worker leaves the samples to replay.
const SAMPLES_SUFFIX = '.samples';

/** @param array<string, int> $options */
function supervise(string $script, array $options): int
{
    $progressFile = tempnam(sys_get_temp_dir(), 'opencl-fuzz');
    $environment = [PROGRESS_VARIABLE => $progressFile] + child_environment();
    $command = [PHP_BINARY, '-d', 'memory_limit=128M', $script, ...as_arguments($options)];
    $worker = proc_open($command, [], $pipes, null, $environment);
    $problem = await($worker, $progressFile, $options['patience']);
    [$seed, $call] = explode(' ', trim(file_get_contents($progressFile)), 2) + [1 => 'the start'];
    $samples = is_file($file = $progressFile . SAMPLES_SUFFIX) ? unserialize(file_get_contents($file)) : null;
    array_map('unlink', [$progressFile, ...$samples ? [$file] : []]);
    if ($problem === null) {
        echo "No crash, hang, panic, leak or stray byte.\n";
        return $samples ? replay(...$samples, keep: (bool) $options['keep'], trace: (bool) $options['trace']) : 0;
    }
    $replay = ['seed' => (int) $seed ?: $options['seed'], 'calls' => $options['round'], 'trace' => 0];
    $replay = as_arguments($replay + $options);
    echo "FAILED: $problem, at $call\nReplay: ./dev run tools/fuzz.php ", implode(' ', $replay), " --trace\n";
    return 1;
}

/** @return array<string, string> */
function child_environment(): array
{
    return getenv() + [
        // glibc then fills fresh and freed memory, so that a use of either shows.
        'MALLOC_PERTURB_' => '165',
        // Otherwise PoCL compiles a kernel again for each local size.
        'POCL_WORK_GROUP_SPECIALIZATION' => '0',
    ];
}

/**
 * @param array<string, int> $options
 * @return list<string>
 */
function as_arguments(array $options): array
{
    $changed = array_diff_assoc($options, ['trace' => 0, 'replay' => 0, 'keep' => 0]);
    return array_map(fn (string $name, int $value): string => "--$name=$value", array_keys($changed), $changed);
}

/**
 * @param resource $worker
 * @return ?string what went wrong
 */
function await($worker, string $progressFile, int $patience): ?string
{
    [$seen, $since] = ['', time()];
    while (($status = proc_get_status($worker))['running']) {
        usleep(50_000);
        $progress = file_get_contents($progressFile);
        if ($progress !== $seen) {
            [$seen, $since] = [$progress, time()];
        } elseif (time() - $since > $patience) {
            proc_terminate($worker, 9);
            proc_close($worker);
            return "no progress for $patience s";
        }
    }
    if ($status['signaled']) {
        return "signal {$status['termsig']}";
    }
    // A driver that calls exit(0) has not finished the run either.
    $finished = str_contains(file_get_contents($progressFile), FINISHED);
    return $status['exitcode'] === 0 && $finished ? null : "exit status {$status['exitcode']}";
}
