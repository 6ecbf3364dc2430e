<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Hub;

use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use PHPUnit\Framework\TestCase;

final class FolderTest extends TestCase
{
    private const FOLDER = __DIR__ . '/folder';

    public function testFindsFiles(): void
    {
        $files = ModelFiles::open(self::FOLDER);
        $this->assertSame(self::FOLDER, $files->name);
        $this->assertTrue($files->has('1_Pooling/config.json'));
        $this->assertFalse($files->has('1_Pooling'));
        $this->assertFalse($files->has('absent.json'));
        $this->assertSame(self::FOLDER . '/1_Pooling/config.json', $files->path('./1_Pooling//config.json'));
    }

    public function testReadsJsonAfterAByteOrderMark(): void
    {
        $this->assertSame(['mean' => true], ModelFiles::open(self::FOLDER)->json('1_Pooling/config.json'));
    }

    /**
     * @testWith ["absent.json", "lacks absent.json"]
     *           ["page.txt", "page.txt is not valid JSON"]
     *           ["number.txt", "number.txt holds no JSON object"]
     */
    public function testNamesABadFile(string $file, string $message): void
    {
        $this->expectException(ModelException::class);
        $this->expectExceptionMessage($message);
        ModelFiles::open(self::FOLDER)->json($file);
    }

    /**
     * @testWith ["../router.php"]
     *           ["1_Pooling/../../router.php"]
     *           ["/page.txt"]
     *           ["..\\router.php"]
     *           ["page.txt\u0000"]
     *           [""]
     */
    public function testStaysInTheFolder(string $file): void
    {
        $this->expectExceptionMessage('is not the name of a file inside the model');
        ModelFiles::open(self::FOLDER)->path($file);
    }

    public function testRefusesARevision(): void
    {
        $this->expectExceptionMessage('is a folder, so it has no revision "v2"');
        ModelFiles::open(self::FOLDER, 'v2');
    }
}
