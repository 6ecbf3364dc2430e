<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use OpenCL\ML\ModelException;
use ReflectionClass;

/** Gives a class `save()`, `load()` and a form for `serialize()`, all with the version of their format. */
trait Saveable
{
    /** Writes a safetensors file, whatever its name. A failure leaves an old file whole. */
    public function save(string $path): void
    {
        Archive::write($path, static::class, $this->__serialize());
    }

    public static function load(string $path): static
    {
        $object = (new ReflectionClass(static::class))->newInstanceWithoutConstructor();
        $object->__unserialize(Archive::read($path, static::class));
        return $object;
    }

    /** @return array<string, mixed> */
    public function __serialize(): array
    {
        return ['version' => Archive::VERSION] + $this->state();
    }

    /** @param array<string, mixed> $data */
    public function __unserialize(array $data): void
    {
        if (($data['version'] ?? null) !== Archive::VERSION) {
            $version = json_encode($data['version'] ?? null);
            $problem = "was saved in format $version, and this release reads format " . Archive::VERSION;
            throw new ModelException('The ' . static::class . " $problem");
        }
        $this->restore($data);
    }

    /** @return array<string, mixed> nested arrays of scalars and `NDArray`s */
    abstract protected function state(): array;

    /** @param array<string, mixed> $state */
    abstract protected function restore(array $state): void;
}
