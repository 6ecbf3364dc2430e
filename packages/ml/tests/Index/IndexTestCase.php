<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Index;

use OpenCL\ML\VectorIndex;
use PDO;
use PHPUnit\Framework\TestCase;
use Throwable;

/** Gives each test a folder of its own, and runs writers beside it. */
abstract class IndexTestCase extends TestCase
{
    private const SIGKILL = 9;

    protected string $folder;
    protected string $path;
    /** @var list<array{resource, resource}> each process and its output */
    private array $writers = [];

    protected function setUp(): void
    {
        // Each commit waits for the disk, which in memory takes no time.
        $parent = is_writable('/dev/shm') ? '/dev/shm' : sys_get_temp_dir();
        $this->folder = realpath($parent) . '/opencl-index-' . bin2hex(random_bytes(6));
        $this->path = "$this->folder/index";
        mkdir($this->folder);
    }

    protected function tearDown(): void
    {
        while ($this->writers !== []) {
            $this->kill();
        }
        proc_close(proc_open(['rm', '-r', $this->folder], [], $pipes));
    }

    /** A new index with short segments, so that a few records fill many. */
    protected function create(int $dimensions = 2, string $metric = 'dot', int $segmentRows = 8): VectorIndex
    {
        VectorIndex::open($this->path, $dimensions, $metric);
        $this->sql("UPDATE settings SET segment_rows = $segmentRows");
        return VectorIndex::open($this->path);
    }

    /** @return list<list<mixed>> */
    protected function sql(string $statement): array
    {
        return (new PDO("sqlite:$this->path"))->query($statement)->fetchAll(PDO::FETCH_NUM);
    }

    protected function bytesOfVectors(): int
    {
        clearstatcache();
        return array_sum(array_map(filesize(...), glob("$this->path.vectors/*")));
    }

    /** @param class-string<Throwable> $class */
    protected function assertRefused(string $class, string $message, callable $work): void
    {
        try {
            $work();
        } catch (Throwable $error) {
            $this->assertInstanceOf($class, $error, (string) $error);
            $this->assertStringContainsString($message, $error->getMessage());
            return;
        }
        $this->fail("Nothing was thrown in place of: $message");
    }

    /** @return resource the output of a new writer.php */
    protected function start(string $job, string $argument = '')
    {
        $php = [PHP_BINARY, '-d', 'opencl.array_backend=host'];
        $command = [...$php, __DIR__ . '/writer.php', $job, $this->path, $argument];
        $process = proc_open($command, [1 => ['pipe', 'w'], 2 => ['redirect', 1]], $pipes);
        $this->writers[] = [$process, $pipes[1]];
        return $pipes[1];
    }

    /** Kills the latest writer, and gives the rest of its output. */
    protected function kill(): string
    {
        [$process, $output] = array_pop($this->writers);
        proc_terminate($process, self::SIGKILL);
        $text = stream_get_contents($output);
        proc_close($process);
        return $text;
    }

    /** Waits for all writers, and gives their output. */
    protected function finish(): string
    {
        $text = '';
        foreach (array_splice($this->writers, 0) as [$process, $output]) {
            $text .= stream_get_contents($output);
            $this->assertSame(0, proc_close($process), $text);
        }
        return $text;
    }
}
