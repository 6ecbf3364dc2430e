<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use JsonException;
use TypeError;
use ValueError;

/**
 * Metadata as text. What would not come back as it was given is refused.
 *
 * @internal
 */
final class Json
{
    private const DEPTH = 64;
    private const FLAGS = JSON_PRESERVE_ZERO_FRACTION | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES;

    /** @param string $name what an error calls the value */
    public static function encode(mixed $value, string $name): string
    {
        if (!is_array($value)) {
            throw new TypeError("$name must be of type array, " . get_debug_type($value) . ' given');
        }
        try {
            $json = json_encode($value, self::FLAGS | JSON_THROW_ON_ERROR, self::DEPTH);
        } catch (JsonException $error) {
            throw new ValueError("$name cannot be stored as JSON: {$error->getMessage()}");
        }
        array_walk_recursive($value, function (mixed $member, int|string $key) use ($name): void {
            if (is_object($member)) {
                $type = get_debug_type($member);
                throw new TypeError("$name must hold only scalars, null and arrays, $type given for \"$key\"");
            }
        });
        return $json;
    }

    /** @return array<mixed> */
    public static function decode(string $json): array
    {
        return json_decode($json, true, flags: JSON_THROW_ON_ERROR);
    }
}
