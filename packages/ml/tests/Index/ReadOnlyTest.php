<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Index;

use OpenCL\ML\VectorIndex;

/**
 * Runs reader.php as a user who may not write to the index or its folder.
 *
 * @requires extension posix
 */
final class ReadOnlyTest extends IndexTestCase
{
    /** @var array{resource, resource} the reader's input and output */
    private array $pipes = [];
    /** @var resource|null */
    private $reader = null;

    protected function setUp(): void
    {
        parent::setUp();
        if (posix_getuid() !== 0 || (umask() & 0077) !== 0022) {
            $this->markTestSkipped('It takes root, and a umask of 022');
        }
        $command = [PHP_BINARY, '-d', 'opencl.array_backend=host', __DIR__ . '/reader.php', $this->path];
        $this->reader = proc_open($command, [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1]], $this->pipes);
        $this->start('rounds', 'a');
        $this->assertSame('', $this->finish());
    }

    protected function tearDown(): void
    {
        if ($this->reader !== null) {
            proc_close($this->reader);
        }
        parent::tearDown();
    }

    public function testItSearchesAndCannotWrite(): void
    {
        $this->assertSame('20 of 15', $this->ask());
        $this->assertStringContainsString('To change it, a user must be allowed to write', $this->ask('write'));
        VectorIndex::open($this->path)->delete(['a1']);
        $this->assertSame('19 of 15', $this->ask());
    }

    public function testItSeesWholeUpsertsWhileWritersComeAndGo(): void
    {
        for ($turn = 0; $turn < 5; $turn++) {
            $output = $this->start('rounds', 'a');
            stream_set_blocking($output, false);
            while (!feof($output)) {
                $this->assertSame('', fread($output, 1000));
                $this->assertMatchesRegularExpression('/^20 of \d+$/', $this->ask());
            }
            $this->assertSame('', $this->finish());
        }
    }

    public function testItSeesWhatAKilledWriterCommitted(): void
    {
        for ($turn = 0; $turn < 5; $turn++) {
            $this->assertSame("1\n", fgets($this->start('forever')));
            usleep(1700 * $turn);
            $confirmed = 1 + substr_count($this->kill(), "\n");
            $this->assertContains($this->ask(), ["20 of $confirmed", '20 of ' . ($confirmed + 1)]);
        }
    }

    public function testItSeesNothingOfAnUnfinishedTransaction(): void
    {
        $this->assertSame("written\n", fgets($this->start('hang')));
        $this->assertSame('20 of 15', $this->ask());
        $this->kill();
        $this->assertSame('20 of 15', $this->ask());
    }

    public function testItSearchesAfterAWritersFatalError(): void
    {
        $output = $this->start('fatal');
        $this->assertStringContainsString('Allowed memory size', stream_get_contents($output));
        $this->kill();
        $this->assertSame('20 of 15', $this->ask());
    }

    public function testAMissingLogIsExplainedAndComesBack(): void
    {
        unlink("$this->path-wal");
        unlink("$this->path-shm");
        $this->assertStringContainsString('open it once as a user who may write', $this->ask());
        VectorIndex::open($this->path);
        $this->assertSame('20 of 15', $this->ask());
    }

    private function ask(string $line = 'search'): string
    {
        fwrite($this->pipes[0], "$line\n");
        return rtrim(fgets($this->pipes[1]));
    }
}
