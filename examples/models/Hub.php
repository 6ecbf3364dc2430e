<?php

declare(strict_types=1);

namespace Models;

use RuntimeException;

/** Finds a model's files: in a folder, or on Hugging Face, from where they are downloaded once. */
final class Hub
{
    private const NAME = '~^\w[\w.-]*/\w[\w.-]*$~D';

    /**
     * The folder that holds the files.
     *
     * @param string $model a folder, or a name such as "sentence-transformers/all-MiniLM-L6-v2"
     * @param list<string> $files
     */
    public static function folder(string $model, array $files): string
    {
        if (is_dir($model)) {
            $missing = implode(', ', self::missing($model, $files));
            return $missing ? throw new RuntimeException("The model's folder $model lacks $missing") : $model;
        }
        if (!preg_match(self::NAME, $model)) {
            throw new RuntimeException("\"$model\" is neither a folder nor a model's name of the form OWNER/NAME");
        }
        $folder = self::cache() . "/$model";
        if (self::missing($folder, $files)) {
            self::download($model, $files, $folder);
        }
        return $folder;
    }

    /** @return array<mixed> */
    public static function json(string $path): array
    {
        $value = json_decode(file_get_contents($path), true);
        return is_array($value) ? $value : throw new RuntimeException("$path holds no JSON object");
    }

    private static function cache(): string
    {
        $home = getenv('HOME') ? getenv('HOME') . '/.cache/php-opencl/models' : null;
        return getenv('MODEL_CACHE') ?: $home ?? throw new RuntimeException('Set MODEL_CACHE to a folder for models');
    }

    /**
     * @param list<string> $files
     * @return array<string>
     */
    private static function missing(string $folder, array $files): array
    {
        return array_filter($files, fn (string $file): bool => !is_file("$folder/$file"));
    }

    /** @param list<string> $files */
    private static function download(string $model, array $files, string $folder): void
    {
        $endpoint = rtrim(getenv('HF_ENDPOINT') ?: 'https://huggingface.co', '/');
        @mkdir($folder, recursive: true);
        $lock = @fopen("$folder/.lock", 'c') ?: throw new RuntimeException("Cannot write to the cache $folder");
        // A second process waits here, and then finds nothing missing. Returning frees the lock.
        flock($lock, LOCK_EX);
        $missing = self::missing($folder, $files);
        try {
            foreach ($missing as $file) {
                self::fetch("$endpoint/$model/resolve/main/$file", "$folder/$file.part");
            }
            foreach ($missing as $file) {
                rename("$folder/$file.part", "$folder/$file");
            }
        } finally {
            array_map(fn (string $file): bool => @unlink("$folder/$file.part"), $missing);
        }
    }

    private static function fetch(string $url, string $path): void
    {
        // PHP's own decoder of chunks does not tell whether the last one came.
        $options = stream_context_create(['http' => ['user_agent' => 'php-opencl', 'auto_decode' => false]]);
        $from = @fopen($url, 'rb', context: $options)
            ?: throw new RuntimeException("Cannot download $url" . rtrim(strrchr(error_get_last()['message'], ':')));
        @mkdir(dirname($path), recursive: true);
        $to = @fopen($path, 'wb') ?: throw new RuntimeException("Cannot write $path");

        // Redirects come first, each with headers of its own.
        $answers = preg_split('~^HTTP/~m', implode("\n", stream_get_meta_data($from)['wrapper_data']));
        $whole = preg_match('/^content-length: *(\d+)/mi', end($answers), $length)
            ? @stream_copy_to_stream($from, $to) === (int) $length[1]
            : self::copyChunks($from, $to);
        if (!$whole || !fsync($to)) {
            throw new RuntimeException("The download of $url was cut short, or the disk is full. Try again");
        }
    }

    /**
     * @param resource $from
     * @param resource $to
     * @return bool whether the empty chunk that ends a body came
     */
    private static function copyChunks($from, $to): bool
    {
        while (preg_match('/^([0-9a-f]+)(;.*)?\r\n/i', (string) fgets($from), $line)) {
            $size = intval($line[1], 16);
            if ($size === 0 || @stream_copy_to_stream($from, $to, $size) !== $size) {
                return $size === 0;
            }
            fgets($from);
        }
        return false;
    }
}
