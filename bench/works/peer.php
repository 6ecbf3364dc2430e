<?php

// The Python process that makes the works and runs the peer's side.

declare(strict_types=1);

/** @return Closure(string, mixed...): mixed calls a method of the Server in peer.py */
function start_peer(string $name, bool $onGpu, string $suite): Closure
{
    $python = getenv('OPENCL_TEST_PYTHON') ?: 'python3';
    $command = [$python, '-B', __DIR__ . '/peer.py', $name, $onGpu ? 'gpu' : 'cpu', $suite];
    $process = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes);
    // The closure holds the process, which would otherwise close its pipes.
    return function (mixed ...$request) use ($process, $pipes): mixed {
        fwrite($pipes[0], json_encode($request) . "\n");
        $answer = json_decode((string) fgets($pipes[1]), true) ?? ['error' => 'Python has ended'];
        return isset($answer['error']) ? throw new RuntimeException("peer: $answer[error]") : $answer['result'];
    };
}
