<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use OpenCL\ML\Weights;
use OpenCL\NDArray;
use TypeError;
use ValueError;

/**
 * Walks parameters: an `NDArray`, a number, or nested PHP arrays of them. A path is keys, as in `[0]['bias']`.
 *
 * @internal
 */
final class Tree
{
    /**
     * @param string $name the argument, for errors
     * @return array<string, NDArray> by their paths
     */
    public static function leaves(mixed $tree, string $name, string $path = ''): array
    {
        if (is_array($tree)) {
            $leaves = [];
            foreach ($tree as $key => $branch) {
                $leaves += self::leaves($branch, $name, self::below($path, $key));
            }
            return $leaves;
        }
        if (is_int($tree) || is_float($tree)) {
            return [$path => NDArray::full([], (float) $tree)];
        }
        if (!$tree instanceof NDArray) {
            $given = get_debug_type($tree);
            throw new TypeError("$name$path must be of type OpenCL\\NDArray|array|int|float, $given given");
        }
        if (!in_array($tree->dtype, Weights::FLOATS, true)) {
            throw new ValueError("$name$path must hold real floats, {$tree->dtype->name} given");
        }
        return [$path => $tree];
    }

    /**
     * @param array<string, NDArray> $leaves by their paths
     * @return NDArray|array<mixed> the same tree with these leaves
     */
    public static function withLeaves(mixed $tree, array $leaves, string $path = ''): NDArray|array
    {
        if (!is_array($tree)) {
            return $leaves[$path];
        }
        $copy = [];
        foreach ($tree as $key => $branch) {
            $copy[$key] = self::withLeaves($branch, $leaves, self::below($path, $key));
        }
        return $copy;
    }

    private static function below(string $path, int|string $key): string
    {
        return $path . '[' . var_export($key, true) . ']';
    }
}
