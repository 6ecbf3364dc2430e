<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Hub;

use OpenCL\ML\Hub\ModelFiles;

final class DownloadTest extends HubTestCase
{
    private const BUSY = ['status' => 503, 'headers' => ['Retry-After: 0'], 'body' => '<html>Busy</html>'];

    public function testRetriesEveryKindOfRequest(): void
    {
        $limited = ['status' => 429] + self::BUSY;
        $this->hub->misbehave(self::BUSY, [], $limited, [], self::BUSY, $limited);
        $this->assertDownloads(ModelFiles::open('owner/model'));
        $this->assertCount(7, $this->hub->requests());
    }

    public function testResumesAsLongAsBytesCome(): void
    {
        $files = $this->open();
        $this->hub->misbehave(...array_fill(0, 8, ['cutAfter' => 1000]));
        $this->assertDownloads($files);
        $ranges = array_map(fn (int $start): string => "bytes=$start-", range(1000, 8000, 1000));
        $this->assertSame([null, ...$ranges], $this->hub->requests('range'));
    }

    public function testALaterRunResumes(): void
    {
        $files = $this->open();
        $this->hub->misbehave(['cutAfter' => 5000], ...array_fill(0, 6, self::BUSY));
        $this->assertRefused('HTTP 503, after 6 tries', fn () => $files->path('model.safetensors'));
        $this->assertFileDoesNotExist("$this->folder/model.safetensors");
        $this->assertDownloads($this->open());
        $this->assertSame(['bytes=5000-'], $this->hub->requests('range'));
    }

    /**
     * @dataProvider reasonsToStartAgain
     * @param list<array<string, mixed>> $faults
     * @param list<string|null> $ranges
     */
    public function testStartsAgain(array $faults, array $ranges): void
    {
        $files = $this->open();
        $this->hub->misbehave(...$faults);
        $this->assertDownloads($files);
        $this->assertSame($ranges, $this->hub->requests('range'));
    }

    /** @return array<string, array<mixed>> */
    public static function reasonsToStartAgain(): array
    {
        return [
            'range ignored' => [[['cutAfter' => 9], ['ignoreRange' => true]], [null, 'bytes=9-']],
            'range refused' => [[['cutAfter' => 9], ['status' => 416]], [null, 'bytes=9-', null]],
            'wrong start' => [[['cutAfter' => 3, 'body' => 'wrong']], [null, 'bytes=3-', null]],
        ];
    }

    public function testNeverKeepsWrongBytes(): void
    {
        $files = $this->open();
        foreach (['model.safetensors' => $this->weights, 'config.json' => self::CONFIG] as $file => $contents) {
            foreach (['<p>', strrev($contents), "$contents and more"] as $wrong) {
                $this->hub->misbehave(['body' => $wrong], ['body' => $wrong]);
                $this->assertRefused('not the size and hash', fn () => $files->path($file));
                $this->assertFileDoesNotExist("$this->folder/$file");
            }
            $this->assertStringEqualsFile($files->path($file), $contents);
        }
    }

    public function testDoesNotRetryARefusal(): void
    {
        $files = $this->open();
        $this->hub->misbehave(['status' => 403, 'headers' => ['X-Error-Code: GatedRepo']]);
        $this->assertRefused('config.json: HTTP 403. The model is gated', fn () => $files->path('config.json'));
        $this->assertCount(1, $this->hub->requests());
    }

    public function testTheTokenGoesToTheHubAlone(): void
    {
        putenv("HF_TOKEN=secret\n");
        $storage = $this->startServer();
        $this->hub->misbehave([], [], ['redirect' => '/moved'], ['redirect' => $storage->url]);
        $this->assertDownloads(ModelFiles::open('owner/model'));
        $this->assertSame(array_fill(0, 4, 'Bearer secret'), $this->hub->requests('token'));
        $this->assertSame([null], $storage->requests('token'));
    }

    public function testResumesAcrossARedirect(): void
    {
        $files = $this->open();
        $storage = $this->startServer();
        $this->hub->misbehave(['cutAfter' => 9], ['redirect' => $storage->url]);
        $this->assertDownloads($files);
        $this->assertSame(['bytes=9-'], $storage->requests('range'));
    }

    public function testRefusesBadRedirects(): void
    {
        $files = $this->open();
        $this->hub->misbehave(...array_fill(0, 11, ['redirect' => '']));
        $this->assertRefused('too many redirects', fn () => $files->path('config.json'));

        $this->write("$this->scratch/local.json", self::CONFIG);
        $this->hub->misbehave(['status' => 302, 'headers' => ["Location: file://$this->scratch/local.json"]]);
        $this->assertRefused('Protocol "file"', fn () => $files->path('config.json'));
    }

    public function testRefusesBadSettings(): void
    {
        putenv("HF_TOKEN=two\nlines");
        $this->assertRefused('HF_TOKEN holds a character', $this->open(...));
        putenv('HF_ENDPOINT=none');
        $this->assertRefused('HF_ENDPOINT must be an address', $this->open(...));
    }

    public function testUsesAProxy(): void
    {
        $proxy = $this->startServer();
        putenv("http_proxy=$proxy->url");
        $this->assertDownloads(ModelFiles::open('owner/model'));
        $this->assertCount(3, $proxy->requests());
        $this->assertSame([], $this->hub->requests());
    }

    public function testShowsProgressOnATerminalAlone(): void
    {
        $this->assertSame(['', ''], $this->startPhp('ModelFiles::open("owner/model")->path("config.json");')());
        $code = 'ModelFiles::open("owner/model")->path("model.safetensors");';
        [$output, $terminal] = $this->startPhp($code, stderr: ['pty'])();
        $this->assertSame('', $output);
        $this->assertMatchesRegularExpression('/\rmodel\.safetensors +\[=+\] 100% of 108\.9 kB\r?\n$/', $terminal);
    }

    private function assertDownloads(ModelFiles $files): void
    {
        $this->assertSame(md5($this->weights), md5_file($files->path('model.safetensors')));
    }
}
