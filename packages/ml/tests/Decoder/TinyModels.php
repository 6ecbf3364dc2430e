<?php

declare(strict_types=1);

namespace OpenCL\ML\Tests\Decoder;

use RuntimeException;

/** The models of models.json, which reference.py writes once for all tests. */
final class TinyModels
{
    private static ?string $root = null;

    /** @return list<string> */
    public static function names(): array
    {
        return array_keys(json_decode(file_get_contents(__DIR__ . '/models.json'), true));
    }

    public static function folder(string $name): string
    {
        self::$root ??= self::write();
        return self::$root . "/$name";
    }

    /**
     * A copy of the model "llama" with other settings.
     *
     * @param array<string, array<mixed>> $changes for each JSON file, the entries to set
     */
    public static function changed(array $changes): string
    {
        $folder = self::folder(bin2hex(random_bytes(8)));
        mkdir($folder);
        foreach (['config.json', 'model.safetensors'] as $file) {
            copy(self::folder('llama') . "/$file", "$folder/$file");
        }
        foreach ($changes as $file => $entries) {
            $old = is_file("$folder/$file") ? json_decode(file_get_contents("$folder/$file"), true) : [];
            file_put_contents("$folder/$file", json_encode($entries + $old, JSON_PRESERVE_ZERO_FRACTION));
        }
        return $folder;
    }

    private static function write(): string
    {
        $root = sys_get_temp_dir() . '/opencl-decoder-' . bin2hex(random_bytes(8));
        mkdir($root, 0700);
        register_shutdown_function(static function () use ($root): void {
            array_map(unlink(...), glob("$root/*/*"));
            array_map(rmdir(...), [...glob("$root/*"), $root]);
        });
        $script = escapeshellarg(__DIR__ . '/reference.py');
        exec("python3 $script " . escapeshellarg($root) . ' 2>&1', $output, $status);
        return $status === 0 ? $root : throw new RuntimeException("reference.py failed:\n" . implode("\n", $output));
    }
}
