<?php

namespace OpenCL\Fuzz;

use OpenCL\SharedMemory;

/** What calls that succeeded have done, where no query tells it. */
final class History
{
    /** @var \WeakMap<SharedMemory, array{mixed, int}> the context and the flags */
    public \WeakMap $shared;
    /** @var \WeakMap<\OpenCL\MappedMemory, mixed> the memory object */
    public \WeakMap $mapped;
    /** @var array<string, list<string>> the sources of each linked program's parts; empty for a part with none */
    public array $linked = [];
    /** @var array<string, array<int, int>> each kernel's int arguments, among which are its sizes of local memory */
    public array $numbers = [];

    public function __construct()
    {
        [$this->shared, $this->mapped] = [new \WeakMap(), new \WeakMap()];
    }

    /** Unlike a handle's address, a resource's number is never used again. */
    public static function keyOf(mixed $handle): string
    {
        return is_object($handle) ? 'object ' . spl_object_id($handle) : 'resource ' . (int) $handle;
    }

    /** @param array<string, mixed> $arguments */
    public function note(string $function, array $arguments, mixed $result): void
    {
        // A callback may have closed a part.
        $sourceOf = fn (mixed $part): string => Pool::typeOf($part) === null
            ? ''
            : cl_get_program_info($part, CL_PROGRAM_SOURCE);
        match ($function) {
            'cl_svm_alloc' => $this->shared[$result] = [$arguments['context'], (int) $arguments['flags']],
            'cl_enqueue_map_buffer' => $this->mapped[$result] = $arguments['buffer'],
            'cl_enqueue_map_image' => $this->mapped[$result] = $arguments['image'],
            'cl_link_program' => $this->linked[self::keyOf($result)] = array_map($sourceOf, $arguments['programs']),
            'cl_set_kernel_arg' => $this->noteArgument($arguments['kernel'], $arguments['index'], $arguments['value']),
            default => null,
        };
    }

    public function noteArgument(mixed $kernel, mixed $index, mixed $value): void
    {
        if (is_int($index) && is_int($value)) {
            $this->numbers[self::keyOf($kernel)][$index] = $value;
        }
    }
}
