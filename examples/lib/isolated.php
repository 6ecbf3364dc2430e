<?php

// Calls a function in a new process, so that a driver that crashes or hangs there leaves the caller alive.

declare(strict_types=1);

const CALL_VARIABLE = 'OPENCL_ISOLATED_CALL';
const ANSWER_MARK = "\0answer:";
const DEFAULT_PATIENCE = 60;
const KILL_SIGNAL = 9;

/** What a call returned, or why it did not. */
final class Outcome
{
    public function __construct(public readonly mixed $value = null, public readonly ?string $fault = null)
    {
    }
}

/**
 * The child is this script again, with the same options for PHP, and must call answer_if_child() before it works.
 *
 * @param list<int|string> $arguments
 * @param array<string, string> $environment Adds to this process's.
 */
function isolated(string $function, array $arguments = [], array $environment = []): Outcome
{
    if (!can_isolate()) {
        return call_here($function, $arguments);
    }
    // proc_open() would drop the variables that are empty, and those can be the fault.
    $command = ['env'];
    foreach ([CALL_VARIABLE => json_encode([$function, $arguments])] + $environment as $name => $value) {
        $command[] = "$name=$value";
    }
    array_push($command, PHP_BINARY, ...array_slice(explode("\0", file_get_contents('/proc/self/cmdline')), 1, -1));
    return run_child($command, (float) (getopt('', ['patience:'])['patience'] ?? 0) ?: DEFAULT_PATIENCE);
}

function can_isolate(): bool
{
    return PHP_SAPI === 'cli' && function_exists('proc_open') && @is_readable('/proc/self/cmdline');
}

function answer_if_child(): void
{
    if (getenv(CALL_VARIABLE) !== false) {
        echo ANSWER_MARK . base64_encode(serialize(call_here(...json_decode(getenv(CALL_VARIABLE))))) . "\n";
        exit(0);
    }
}

/** @param list<int|string> $arguments */
function call_here(string $function, array $arguments): Outcome
{
    try {
        return new Outcome($function(...$arguments));
    } catch (RuntimeException $error) {
        return new Outcome(fault: trim($error->getMessage()));
    }
}

/** @param list<string> $command */
function run_child(array $command, float $patience): Outcome
{
    $child = proc_open($command, [1 => ['pipe', 'w'], 2 => ['redirect', 1]], $pipes);
    stream_set_blocking($pipes[1], false);
    $deadline = microtime(true) + $patience;
    $output = '';
    do {
        usleep(5_000);
        $status = proc_get_status($child);
        $output .= stream_get_contents($pipes[1]);
    } while ($status['running'] && microtime(true) < $deadline);

    if ($status['running']) {
        proc_terminate($child, KILL_SIGNAL);
        return new Outcome(fault: "it hangs: no answer in $patience s");
    }
    [$said, $answer] = explode(ANSWER_MARK, $output, 2) + [1 => null];
    if ($answer !== null && $status['exitcode'] === 0) {
        return unserialize(base64_decode(strtok($answer, "\n")), ['allowed_classes' => [Outcome::class]]);
    }
    $ending = $status['signaled'] ? "signal $status[termsig]" : "status $status[exitcode]";
    $lastWords = implode(' ', array_slice(explode("\n", trim($said)), -2));
    return new Outcome(fault: "it ends the process with $ending" . ($lastWords === '' ? '' : ": $lastWords"));
}

/** Calls $work with a new private folder, and removes that afterwards. Gives null where none can be made. */
function with_temporary_folder(callable $work): mixed
{
    $folder = sys_get_temp_dir() . '/opencl-doctor-' . bin2hex(random_bytes(8));
    if (!@mkdir($folder, 0700)) {
        return null;
    }
    try {
        return $work($folder);
    } finally {
        $tree = new RecursiveDirectoryIterator($folder, FilesystemIterator::SKIP_DOTS);
        foreach (new RecursiveIteratorIterator($tree, RecursiveIteratorIterator::CHILD_FIRST) as $path => $entry) {
            $entry->isDir() ? rmdir($path) : unlink($path);
        }
        rmdir($folder);
    }
}
