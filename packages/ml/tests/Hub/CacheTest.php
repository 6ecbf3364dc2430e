<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Hub;

use OpenCL\ML\Hub\ModelFiles;

final class CacheTest extends HubTestCase
{
    public function testDownloadsAFileWhenFirstAsked(): void
    {
        $files = $this->open();
        $this->assertTrue($files->has('model.safetensors'));
        $this->assertFalse($files->has('folder'));
        $this->assertRefused('owner/model lacks absent.json', fn () => $files->path('absent.json'));
        $this->assertSame([], $this->hub->requests());

        $this->assertSame("$this->folder/model.safetensors", $files->path('model.safetensors'));
        $this->assertStringEqualsFile("$this->folder/model.safetensors", $this->weights);
        $this->assertCount(1, $this->hub->requests());
    }

    public function testACachedModelMakesNoRequest(): void
    {
        $this->open()->path('config.json');
        $this->hub->requests();
        $files = ModelFiles::open('owner/model');
        $this->assertSame(['size' => 1], $files->json('config.json'));
        $this->assertFalse($files->has('absent.json'));
        $this->assertSame([], $this->hub->requests());
    }

    public function testAllFilesComeFromOneCommit(): void
    {
        $this->open()->path('config.json');
        $this->hub->publish(['config.json' => '{}', 'model.safetensors' => 'newer']);
        $this->assertStringEqualsFile($this->open()->path('model.safetensors'), $this->weights);
    }

    public function testKeepsRevisionsApart(): void
    {
        $this->hub->publish(['config.json' => '{"size": 2}'], 'refs/pr/2');
        $this->assertSame(['size' => 2], ModelFiles::open('owner/model', 'refs/pr/2')->json('config.json'));
        $this->assertSame(['size' => 1], ModelFiles::open('owner/model')->json('config.json'));
        $this->assertRefused('no such revision', fn () => ModelFiles::open('owner/model', 'v9'));
    }

    public function testReadsEveryPageOfTheListAndOddNames(): void
    {
        $published = ['empty' => '', 'sub folder/a#b?.txt' => 'odd', '.hub/manifest.json' => '{}'];
        foreach (range(1, 25) as $number) {
            $published["shard-$number"] = "$number";
        }
        $this->hub->publish($published);
        $files = $this->open();
        $this->assertStringEqualsFile($files->path('shard-25'), '25');
        $this->assertStringEqualsFile($files->path('empty'), '');
        $this->assertStringEqualsFile($files->path('sub folder/a#b?.txt'), 'odd');
    }

    public function testBadNamesMakeNoRequest(): void
    {
        foreach (['', 'model', '../model', 'owner/..', 'owner/a/b', "owner/model\n", 'owner/a?b', "a/b\0"] as $name) {
            $this->assertRefused('neither a folder nor', fn () => ModelFiles::open($name));
        }
        foreach (['', '..', 'a b', 'a?b'] as $revision) {
            $this->assertRefused('not the name of a branch', fn () => ModelFiles::open('owner/model', $revision));
        }
        $this->assertSame([], $this->hub->requests());
    }

    public function testAFailedOpenLeavesNothing(): void
    {
        $open = fn () => ModelFiles::open('owner/model');
        $this->assertRefused("Check the model's name", fn () => ModelFiles::open('owner/other'));
        $this->hub->misbehave(['body' => '<html>Please log in</html>']);
        $this->assertRefused('is not valid JSON', $open);
        $this->hub->misbehave(['body' => '{"sha": "main"}']);
        $this->assertRefused('names no commit', $open);
        $this->hub->misbehave([], ['body' => '[{"type": "file", "path": "a", "size": 1, "oid": "***"}]']);
        $this->assertRefused('no size and hash for a', $open);
        $this->assertDirectoryDoesNotExist("$this->scratch/cache");
    }

    public function testNamesADamagedManifest(): void
    {
        $this->write("$this->folder/.hub/manifest.json", '{"version": 2}');
        $this->assertRefused('manifest.json is damaged or of a newer version', fn () => $this->open()->has('a'));
    }

    public function testOfflineUsesWhatIsThere(): void
    {
        $this->open()->path('config.json');
        $this->hub->requests();
        putenv('HF_HUB_OFFLINE=true');
        $files = ModelFiles::open('owner/model');
        $this->assertSame(['size' => 1], $files->json('config.json'));
        $this->assertRefused('HF_HUB_OFFLINE forbids', fn () => $files->path('model.safetensors'));
        $this->assertRefused('HF_HUB_OFFLINE forbids', fn () => ModelFiles::open('owner/other'));
        $this->assertSame([], $this->hub->requests());
    }

    public function testOnlyADownloadNeedsCurl(): void
    {
        $this->open()->path('config.json');
        $code = '$files = ModelFiles::open("owner/model");
            echo $files->json("config.json")["size"];
            $files->path("model.safetensors");';
        [$output] = $this->startPhp($code, ['-d', 'disable_functions=curl_init'])();
        $this->assertStringStartsWith('1', $output);
        $this->assertStringContainsString("a download needs PHP's curl extension", $output);
    }

    public function testChoosesTheCache(): void
    {
        putenv("MODEL_CACHE=$this->scratch/file");
        touch("$this->scratch/file");
        $this->assertRefused('Cannot write to the cache', $this->open(...));
        putenv('MODEL_CACHE');
        $this->assertRefused('Set MODEL_CACHE', $this->open(...));
        putenv("HOME=$this->scratch");
        $expected = "$this->scratch/.cache/php-opencl/models/owner/model/config.json";
        $this->assertSame($expected, $this->open()->path('config.json'));
    }

    /** @requires extension posix */
    public function testAReadOnlyCacheWorks(): void
    {
        $this->open()->path('config.json');
        exec('chmod -R a=rX ' . escapeshellarg($this->scratch . '/cache'));
        // Root may write anywhere. The classes are loaded first, since another user may be unable to read them.
        $sources = var_export(__DIR__ . '/../../src', true);
        $code = "foreach ([$sources . '/ModelException.php', ...glob($sources . '/Hub/*.php')] as \$source) {
                require_once \$source;
            }" . '
            posix_getuid() === 0 && posix_setuid(65534);
            $files = ModelFiles::open("owner/model");
            echo json_encode([$files->json("config.json"), $files->has("absent")]);
            $files->path("model.safetensors");';
        $posix = ini_get('extension_dir') . '/posix.so';
        [$output] = $this->startPhp($code, is_file($posix) ? ['-d', "extension=$posix"] : [])();
        $this->assertStringStartsWith('[{"size":1},false]', $output);
        $this->assertStringContainsString('Cannot write to the cache', $output);
    }

    public function testTwoProcessesDownloadAFileOnce(): void
    {
        $slow = ['microseconds' => 100_000];
        $this->hub->misbehave($slow, $slow, $slow, $slow, $slow);
        $code = 'echo md5_file(ModelFiles::open("owner/model")->path("model.safetensors"));';
        $first = $this->startPhp($code);
        $second = $this->startPhp($code);
        $this->assertSame([md5($this->weights), ''], $first());
        $this->assertSame([md5($this->weights), ''], $second());
        $this->assertCount(1, preg_grep('~/resolve/~', $this->hub->requests()));
    }

    public function testAFolderWithoutAManifestNeedsNoHub(): void
    {
        $this->write("$this->folder/config.json", self::CONFIG);
        $files = ModelFiles::open('owner/model');
        $this->assertSame(['size' => 1], $files->json('config.json'));
        $this->assertSame([], $this->hub->requests());

        $this->hub->misbehave(['status' => 503]);
        $this->assertFalse($files->has('model.safetensors'));
        $this->assertRefused("Delete $this->folder", fn () => $files->path('model.safetensors'));
        $this->assertCount(1, $this->hub->requests());

        putenv('HF_ENDPOINT=none');
        $this->assertFalse(ModelFiles::open('owner/model')->has('model.safetensors'));
        $this->assertSame(['.', '..', 'config.json'], scandir($this->folder));
    }

    public function testAFolderWithoutAManifestIsCompleted(): void
    {
        $this->write("$this->folder/model.safetensors", $this->weights);
        $this->assertSame(['size' => 1], ModelFiles::open('owner/model')->json('config.json'));
        $this->assertSame([], preg_grep('/safetensors/', $this->hub->requests()));
    }

    public function testAFolderOfAnotherCommitGetsNoMoreFiles(): void
    {
        $this->write("$this->folder/model.safetensors", 'older');
        $this->assertFalse(ModelFiles::open('owner/model')->has('config.json'));
        $this->hub->requests();
        $files = ModelFiles::open('owner/model');
        $this->assertFalse($files->has('config.json'));
        $this->assertStringEqualsFile($files->path('model.safetensors'), 'older');
        $this->assertSame([], $this->hub->requests());
    }
}
