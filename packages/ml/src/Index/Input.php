<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\DType;
use OpenCL\NDArray;
use TypeError;
use ValueError;

/**
 * Checks the arguments of an index before anything is written.
 *
 * @internal
 */
final class Input
{
    /**
     * @param array<mixed> $ids
     * @return list<int|string>
     */
    public static function ids(array $ids): array
    {
        foreach ($ids as $key => $id) {
            if (!is_int($id) && !is_string($id)) {
                throw new TypeError("\$ids[$key] must be of type int|string, " . get_debug_type($id) . ' given');
            }
        }
        return array_values($ids);
    }

    /**
     * @param array<mixed> $ids
     * @return list<int|string>
     */
    public static function distinctIds(array $ids): array
    {
        $ids = self::ids($ids);
        foreach (array_count_values($ids) as $id => $times) {
            if ($times > 1) {
                throw new ValueError("\$ids must all differ, \"$id\" given $times times");
            }
        }
        return $ids;
    }

    /**
     * @param array<mixed> $metadata
     * @return list<string> the JSON of each record
     */
    public static function metadata(array $metadata, int $count): array
    {
        if ($metadata === []) {
            return array_fill(0, $count, '[]');
        }
        if (!array_is_list($metadata) || count($metadata) !== $count) {
            $given = array_is_list($metadata) ? count($metadata) : 'an array with keys';
            throw new ValueError("\$metadata must be a list with an array for each of the $count ids, $given given");
        }
        $encode = fn (mixed $record, int $row): string => Json::encode($record, "\$metadata[$row]");
        return array_map($encode, $metadata, array_keys($metadata));
    }

    /**
     * @param NDArray|array<mixed> $vectors
     * @param list<int|string> $ids
     */
    public static function vectors(NDArray|array $vectors, array $ids, int $dimensions): NDArray
    {
        if ($vectors === []) {
            $vectors = NDArray::zeros([0, $dimensions]);
        }
        $vectors = self::floats($vectors, [count($ids), $dimensions], '$vectors');
        $finite = $vectors->isfinite()->all(axis: 1);
        if (!$finite->all()->item()) {
            $id = $ids[$finite->logicalNot()->nonzero()[0][0]->item()];
            throw new ValueError("\$vectors must be finite as Float32, NaN or an infinity given for the id \"$id\"");
        }
        return $vectors;
    }

    /** @param NDArray|array<mixed> $vector */
    public static function query(NDArray|array $vector, int $dimensions): NDArray
    {
        $bytes = self::floats($vector, [$dimensions], '$vector')->toBytes();
        if (!is_finite(array_sum(unpack('f*', $bytes)))) {
            throw new ValueError('$vector must be finite as Float32, NaN or an infinity given');
        }
        // The copy lies on the default context, as the index does.
        return NDArray::fromBytes($bytes, DType::Float32, [$dimensions]);
    }

    /**
     * @param NDArray|array<mixed> $values
     * @param list<int> $shape
     */
    private static function floats(NDArray|array $values, array $shape, string $name): NDArray
    {
        $wanted = '[' . implode(', ', $shape) . ']';
        try {
            $array = is_array($values) ? NDArray::from($values, DType::Float32) : $values;
        } catch (ValueError $error) {
            throw new ValueError("$name must be numbers of the shape $wanted: {$error->getMessage()}", 0, $error);
        }
        if ($array->shape !== $shape) {
            throw new ValueError("$name must have the shape $wanted, [" . implode(', ', $array->shape) . '] given');
        }
        if ($array->dtype === DType::Complex64 || $array->dtype === DType::Complex128) {
            throw new TypeError("$name must be real, {$array->dtype->name} given");
        }
        return $array->astype(DType::Float32);
    }
}
