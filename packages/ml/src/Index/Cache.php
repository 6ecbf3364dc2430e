<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Closure;
use OpenCL\Context;
use OpenCL\NDArray;

/**
 * The arrays of one index that a worker keeps between requests. Each has a stamp, and is made again when that changes.
 *
 * @internal
 */
final class Cache
{
    public function __construct(private readonly Database $database)
    {
    }

    /** @param Closure(): NDArray $make */
    public function get(string $name, int|string $stamp, Closure $make): NDArray
    {
        return $this->group($name, $stamp, fn (): array => [$make()])[0];
    }

    /**
     * @param Closure(): array<int, NDArray> $make
     * @return array<int, NDArray>
     */
    public function group(string $name, int|string $stamp, Closure $make): array
    {
        // The stamp is a key of the remembered array, so that checking it reads nothing from the device.
        $label = "stamp $stamp";
        $makeWithLabel = fn (): array => $make() + [$label => NDArray::from([true])];
        $context = Context::default();
        $arrays = $context->remember($this->key($name), $makeWithLabel);
        if (!isset($arrays[$label])) {
            $context->forget($this->key($name));
            $arrays = $context->remember($this->key($name), $makeWithLabel);
        }
        // Another thread, which sees another state of the index, may have been quicker.
        if (!isset($arrays[$label])) {
            return $make();
        }
        unset($arrays[$label]);
        return $arrays;
    }

    /**
     * Drops the arrays of segments that are gone. The disk gets a deleted file's space back only when no one maps it.
     *
     * @param array<int, Segment> $segments all that there are, by number
     */
    public function keepOnly(array $segments): void
    {
        $context = Context::default();
        $list = fn (): array => array_fill_keys(['any', ...array_keys($segments)], NDArray::from([true]));
        $known = $context->remember($this->key('segments'), $list);
        unset($known['any']);
        if (array_keys($known) === array_keys($segments)) {
            return;
        }
        foreach (array_keys(array_diff_key($known, $segments)) as $number) {
            $context->forget($this->key("vectors $number"));
            $context->forget($this->key("live rows $number"));
        }
        $context->forget($this->key('segments'));
        $context->remember($this->key('segments'), $list);
    }

    private function key(string $name): string
    {
        return "VectorIndex $name of {$this->database->path}";
    }
}
