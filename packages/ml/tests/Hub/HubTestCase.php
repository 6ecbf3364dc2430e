<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Hub;

use Closure;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use PHPUnit\Framework\TestCase;

/** Gives each test a scratch folder, an empty cache and a hub of its own. */
abstract class HubTestCase extends TestCase
{
    protected const CONFIG = '{"size": 1}';

    private const VARIABLES = [
        'MODEL_CACHE', 'HOME', 'HF_ENDPOINT', 'HF_TOKEN', 'HF_HUB_OFFLINE', 'HF_HUB_DOWNLOAD_TIMEOUT',
        'http_proxy', 'all_proxy', 'ALL_PROXY', 'no_proxy', 'NO_PROXY',
    ];

    protected string $scratch;
    protected string $folder;
    protected string $weights;
    protected MockHub $hub;

    /** @var list<MockHub> */
    private array $servers = [];

    /** @var array<string, string|false> */
    private array $environment = [];

    protected function setUp(): void
    {
        if (!extension_loaded('curl')) {
            $this->markTestSkipped("Downloads need PHP's curl extension");
        }
        foreach (self::VARIABLES as $name) {
            $this->environment[$name] = getenv($name);
            putenv($name);
        }
        $this->scratch = realpath(sys_get_temp_dir()) . '/hub-test-' . bin2hex(random_bytes(6));
        mkdir($this->scratch);
        $this->folder = "$this->scratch/cache/owner/model";
        $this->weights = implode(' ', range(1, 20_000));
        $this->hub = $this->startServer();
        putenv("MODEL_CACHE=$this->scratch/cache");
        putenv("HF_ENDPOINT={$this->hub->url}/");
    }

    protected function tearDown(): void
    {
        foreach ($this->servers as $server) {
            $server->stop();
        }
        foreach ($this->environment as $name => $value) {
            putenv($value === false ? $name : "$name=$value");
        }
        if (isset($this->scratch)) {
            $scratch = escapeshellarg($this->scratch);
            exec("chmod -R u+w $scratch && rm -r $scratch");
        }
    }

    protected function startServer(): MockHub
    {
        $server = new MockHub("$this->scratch/server" . count($this->servers));
        $this->servers[] = $server;
        $server->publish(['config.json' => self::CONFIG, 'model.safetensors' => $this->weights]);
        return $server;
    }

    /** Opens the model, and forgets the requests that this took. */
    protected function open(): ModelFiles
    {
        $files = ModelFiles::open('owner/model');
        $this->hub->requests();
        return $files;
    }

    protected function write(string $path, string $contents): void
    {
        @mkdir(dirname($path), recursive: true);
        file_put_contents($path, $contents);
    }

    protected function assertRefused(string $message, Closure $action): void
    {
        try {
            $action();
        } catch (ModelException $error) {
            $this->assertStringContainsString($message, $error->getMessage());
            return;
        }
        $this->fail("Expected an error with \"$message\"");
    }

    /**
     * Starts another PHP, in which `ModelFiles` is known.
     *
     * @param list<string> $options
     * @param list<string> $stderr
     * @return Closure(): array{string, string} waits for the end, and gives what it wrote to STDOUT and STDERR
     */
    protected function startPhp(string $code, array $options = [], array $stderr = ['pipe', 'w']): Closure
    {
        $curl = ini_get('extension_dir') . '/curl.so';
        $curlOptions = is_file($curl) ? ['-d', "extension=$curl"] : [];
        $autoload = var_export(__DIR__ . '/../../autoload.php', true);
        $script = "use OpenCL\\ML\\Hub\\ModelFiles; require $autoload; $code";
        $command = [PHP_BINARY, '-n', ...$curlOptions, ...$options, '-r', $script];
        $process = proc_open($command, [1 => ['pipe', 'w'], 2 => $stderr], $pipes);
        return function () use ($process, $pipes): array {
            // Reading a terminal ends with an error, once the other side has closed it.
            $output = [stream_get_contents($pipes[1]), @stream_get_contents($pipes[2])];
            proc_close($process);
            return $output;
        };
    }
}
