<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Closure;
use OpenCL\Context;
use OpenCL\DType;
use OpenCL\NDArray;

/**
 * The arrays of one index that a worker keeps between requests. Each has a stamp, and is made again when that changes.
 *
 * @internal
 */
final class Cache
{
    public function __construct(private readonly string $path)
    {
    }

    /**
     * @param Closure(array<NDArray>): array<NDArray> $make gets what was kept under an earlier stamp, if anything
     * @return array<NDArray>
     */
    public function get(string $name, string $stamp, Closure $make): array
    {
        // The stamp is a key of the remembered array, so that checking it reads nothing from the device.
        $label = "stamp $stamp";
        $makeWithLabel = fn (array $old = []): array => $make($old) + [$label => NDArray::from([true])];
        $context = Context::default();
        $arrays = $context->remember($this->key($name), $makeWithLabel);
        if (!isset($arrays[$label])) {
            $context->forget($this->key($name));
            $arrays = $context->remember($this->key($name), fn (): array => $makeWithLabel($arrays));
        }
        // Another thread, which sees another state of the index, may have been quicker.
        return isset($arrays[$label]) ? $arrays : $make($arrays);
    }

    /**
     * Drops the arrays whose names were given the last time, and are not now.
     *
     * @param list<string> $names with no commas
     */
    public function keepOnly(array $names): void
    {
        $list = implode(',', $names);
        $this->get('names', md5($list), function (array $old) use ($names, $list): array {
            $oldNames = $old === [] ? [] : explode(',', $old['list']->toBytes());
            foreach (array_diff($oldNames, $names) as $name) {
                Context::default()->forget($this->key($name));
            }
            return ['list' => NDArray::fromBytes($list, DType::UInt8, [strlen($list)])];
        });
    }

    private function key(string $name): string
    {
        return "VectorIndex $name of $this->path";
    }
}
