<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Hub;

use RuntimeException;

/** A hub on loopback, which can be told to misbehave. */
final class MockHub
{
    public readonly string $url;

    /** @var resource */
    private $process;

    public function __construct(private readonly string $folder)
    {
        mkdir($folder);
        file_put_contents("$folder/state", serialize(['faults' => []]));
        file_put_contents("$folder/requests", '');
        $command = [PHP_BINARY, '-n', '-S', '127.0.0.1:0', __DIR__ . '/router.php'];
        $log = ['file', "$folder/log", 'a'];
        $this->process = proc_open($command, [1 => $log, 2 => $log], $pipes, null, ['MOCK_HUB' => $folder]);
        $deadline = time() + 20;
        while (!preg_match('~\((http://[\d.:]+)\)~', file_get_contents("$folder/log"), $address)) {
            if (time() > $deadline) {
                throw new RuntimeException('The mock hub did not start');
            }
            usleep(2000);
        }
        $this->url = $address[1];
    }

    public function stop(): void
    {
        if (is_resource($this->process)) {
            proc_terminate($this->process);
            proc_close($this->process);
        }
    }

    /**
     * @param array<string, string> $files
     * @return string the commit
     */
    public function publish(array $files, string $revision = 'main'): string
    {
        $commit = sha1(serialize($files));
        $this->change(['revisions' => [$revision => $commit], 'commits' => [$commit => $files]]);
        return $commit;
    }

    /** @param array<string, mixed> ...$faults one for each of the next requests; router.php has the keys */
    public function misbehave(array ...$faults): void
    {
        $this->change(['faults' => $faults]);
    }

    /** @return list<string|null> the "path", "range" or "token" of each request since the last call */
    public function requests(string $field = 'path'): array
    {
        $lines = file("$this->folder/requests");
        file_put_contents("$this->folder/requests", '');
        return array_map(fn (string $line): ?string => json_decode($line, true)[$field], $lines);
    }

    /** @param array<string, mixed> $changes */
    private function change(array $changes): void
    {
        $state = unserialize(file_get_contents("$this->folder/state"));
        file_put_contents("$this->folder/state", serialize(array_replace_recursive($state, $changes)));
    }
}
