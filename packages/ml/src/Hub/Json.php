<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use JsonException;
use OpenCL\ML\ModelException;

/**
 * Reads JSON, with errors that say where it came from.
 *
 * @internal
 */
final class Json
{
    private const BYTE_ORDER_MARK = "\xEF\xBB\xBF";

    /** @return array<mixed> */
    public static function read(string $path): array
    {
        $text = @file_get_contents($path);
        if ($text === false) {
            throw new ModelException("Cannot read $path");
        }
        return self::decode($text, $path);
    }

    /** @return array<mixed> */
    public static function decode(string $text, string $source): array
    {
        if (str_starts_with($text, self::BYTE_ORDER_MARK)) {
            $text = substr($text, strlen(self::BYTE_ORDER_MARK));
        }
        try {
            $value = json_decode($text, true, flags: JSON_THROW_ON_ERROR);
        } catch (JsonException $error) {
            throw new ModelException("$source is not valid JSON: {$error->getMessage()}", previous: $error);
        }
        return is_array($value) ? $value : throw new ModelException("$source holds no JSON object or list");
    }
}
