<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use OpenCL\DType;
use OpenCL\Exception;
use OpenCL\ML\ModelException;
use OpenCL\NDArray;

/**
 * Keeps nested arrays of scalars and `NDArray`s in one safetensors file.
 *
 * The array "header" holds the bytes of `serialize([$kind, $state])`, which keeps the types of keys and labels. Each
 * `NDArray` is null there, and is stored under its path, such as "state/layers/0/weight".
 *
 * @internal
 */
final class Archive
{
    public const VERSION = 1;

    /** @param array<mixed> $state */
    public static function write(string $path, string $kind, array $state): void
    {
        $arrays = [];
        $header = serialize([$kind, self::takeArrays($state, 'state', $arrays)]);
        $arrays['header'] = NDArray::fromBytes($header, DType::UInt8, [strlen($header)]);

        // `saveAll()` chooses the format by the file's name.
        $draft = str_ends_with($path, '.safetensors') ? $path : "$path." . bin2hex(random_bytes(4)) . '.safetensors';
        try {
            NDArray::saveAll($draft, $arrays);
        } catch (Exception $error) {
            throw new ModelException(str_replace($draft, $path, $error->getMessage()), previous: $error);
        }
        if ($draft !== $path && !@rename($draft, $path)) {
            @unlink($draft);
            throw new ModelException("Cannot write $path");
        }
    }

    /** @return array<mixed> */
    public static function read(string $path, string $kind): array
    {
        try {
            $arrays = NDArray::loadAll($path);
        } catch (Exception $error) {
            throw new ModelException($error->getMessage(), previous: $error);
        }
        $bytes = isset($arrays['header']) ? $arrays['header']->toBytes() : '';
        $header = @unserialize($bytes, ['allowed_classes' => false]);
        if (!is_array($header) || !is_string($header[0] ?? null) || !is_array($header[1] ?? null)) {
            throw new ModelException("$path is damaged, or was not written by $kind::save()");
        }
        if ($header[0] !== $kind) {
            throw new ModelException("$path holds an $header[0], and not an $kind");
        }
        return self::putArrays($header[1], 'state', $arrays);
    }

    /** @param array<string, NDArray> $arrays gets those that are taken out */
    private static function takeArrays(mixed $value, string $path, array &$arrays): mixed
    {
        if ($value instanceof NDArray) {
            $arrays[$path] = $value;
            return null;
        }
        foreach (is_array($value) ? $value : [] as $key => $item) {
            $value[$key] = self::takeArrays($item, self::below($path, $key), $arrays);
        }
        return $value;
    }

    /** @param array<string, NDArray> $arrays */
    private static function putArrays(mixed $value, string $path, array $arrays): mixed
    {
        foreach (is_array($value) ? $value : [] as $key => $item) {
            $value[$key] = self::putArrays($item, self::below($path, $key), $arrays);
        }
        return $value ?? $arrays[$path] ?? null;
    }

    private static function below(string $path, int|string $key): string
    {
        return "$path/" . rawurlencode((string) $key);
    }
}
