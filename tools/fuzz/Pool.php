<?php

namespace OpenCL\Fuzz;

use OpenCL;

/** Stops a recipe that needs a kind of handle of which there is none. */
final class NothingFits extends \Exception
{
}

/** The handles that calls have returned, by context and kind. */
final class Pool
{
    private const MOST_OF_A_KIND = 6;
    private const MOST_CONTEXTS = 4;
    private const OBJECTS = [
        OpenCL\Device::class => 'cl_device', OpenCL\Context::class => 'cl_context', OpenCL\Buffer::class => 'cl_mem',
        OpenCL\Image::class => 'cl_mem', OpenCL\Program::class => 'cl_program', OpenCL\Kernel::class => 'cl_kernel',
        OpenCL\Event::class => 'cl_event', OpenCL\MappedMemory::class => 'mapping', OpenCL\SharedMemory::class => 'svm',
    ];

    /** @var array<string, array<string, list<mixed>>> */
    private array $handles = [];
    /** @var array<string, array<string, list<mixed>>> what is slow to make again, and so is never dropped or closed */
    private array $lasting = [];
    /** @var list<mixed> */
    private array $closed = [];
    private string $current = '';
    /** @var \WeakMap<OpenCL\MappedMemory, mixed> each mapping's memory object */
    public \WeakMap $mapped;

    public function start(OpenCL\Device $device): void
    {
        $this->mapped = new \WeakMap();
        $object = new OpenCL\Context($device, profiling: true);
        $resource = cl_create_context($device);
        $program = cl_create_program_with_source($resource, KERNELS);
        cl_build_program($program) or fail("the fuzzer's kernels do not build");
        foreach ([[$object, $object->build(KERNELS)], [$resource, $program]] as [$context, $built]) {
            $this->lasting[self::idOf($context)] = ['context' => [$context], 'built program' => [$built]];
            $this->handles[self::idOf($context)] = [];
        }
    }

    /** Lets go of everything, in a random order. */
    public function clear(): void
    {
        $all = [];
        foreach ([...array_values($this->handles), ...array_values($this->lasting)] as $kinds) {
            array_push($all, ...array_merge(...array_values($kinds)));
        }
        $this->handles = $this->lasting = $this->closed = $kinds = [];
        $this->mapped = new \WeakMap();
        shuffle($all);
        while ($all) {
            array_pop($all);
        }
    }

    /** Chooses the context that the next recipe draws from. */
    public function turn(): void
    {
        $this->current = one_of(array_keys(chance(75) ? $this->lasting : $this->handles));
    }

    /** @param ?callable(mixed): bool $suits */
    public function take(string $kind, ?callable $suits = null): mixed
    {
        $all = [...$this->handles[$this->current][$kind] ?? [], ...$this->lasting[$this->current][$kind] ?? []];
        $all = array_values(array_filter(array_filter($all, self::isOpen(...)), $suits));
        return $all ? one_of($all) : throw new NothingFits();
    }

    public function takeOrNull(string $kind): mixed
    {
        try {
            return $this->take($kind);
        } catch (NothingFits) {
            return null;
        }
    }

    public function queue(): mixed
    {
        return chance(15) && is_object($context = $this->take('context')) ? $context : $this->take('queue');
    }

    public function device(): mixed
    {
        return one_of(cl_get_context_info($this->take('context'), CL_CONTEXT_DEVICES));
    }

    /** A handle that is closed, or of any context; often of the same kind as $like. */
    public function stranger(mixed $like = null): mixed
    {
        $kinds = $this->handles[one_of(array_keys($this->handles))];
        $all = chance(20) ? $this->closed : array_merge(...array_values($kinds));
        $alike = array_filter($all, fn (mixed $one): bool => self::typeOf($one) === self::typeOf($like));
        return one_of(array_values($alike && chance(70) ? $alike : $all) ?: [STDIN]);
    }

    /** Takes a handle out, for the caller to drop or close. */
    public function remove(): mixed
    {
        $kinds = array_filter($this->handles[$this->current]);
        $kind = $kinds ? one_of(array_keys($kinds)) : throw new NothingFits();
        $handle = array_splice($this->handles[$this->current][$kind], mt_rand(0, count($kinds[$kind]) - 1), 1)[0];
        return $this->isLasting($handle) ? throw new NothingFits() : $handle;
    }

    public function noteClosed(mixed $handle): void
    {
        $this->closed = [$handle, ...array_slice($this->closed, 0, self::MOST_OF_A_KIND)];
    }

    public function isLasting(mixed $handle): bool
    {
        $holds = fn (array $kinds): bool => in_array([$handle], $kinds, true);
        return (bool) array_filter($this->lasting, $holds);
    }

    /** Keeps the handles in a call's result. */
    public function add(mixed $result): void
    {
        if (is_array($result)) {
            array_map($this->add(...), array_filter($result, fn (mixed $item): bool => !is_scalar($item)));
        } elseif (self::typeOf($result) !== null && self::isOpen($result)) {
            $kind = self::kindOf($result);
            $context = $kind === 'context' ? self::idOf($result) : $this->current;
            if (!isset($this->handles[$context]) && count($this->handles) >= self::MOST_CONTEXTS) {
                unset($this->handles[array_key_first(array_diff_key($this->handles, $this->lasting))]);
            }
            $known = $this->handles[$context][$kind] ?? [];
            if (!in_array($result, $known, true)) {
                $known[min(count($known), mt_rand(0, self::MOST_OF_A_KIND))] = $result;
                $this->handles[$context][$kind] = $known;
            }
        }
    }

    public static function typeOf(mixed $value): ?string
    {
        if (is_resource($value)) {
            return str_starts_with(get_resource_type($value), 'cl_') ? get_resource_type($value) : null;
        }
        return is_object($value) ? self::OBJECTS[$value::class] ?? null : null;
    }

    private static function kindOf(mixed $handle): string
    {
        return match ($type = self::typeOf($handle)) {
            'cl_command_queue' => 'queue',
            'cl_mem' => match (cl_get_mem_object_info($handle, CL_MEM_TYPE)) {
                CL_MEM_OBJECT_BUFFER => 'buffer',
                CL_MEM_OBJECT_PIPE => 'pipe',
                default => 'image',
            },
            'cl_program' => match (cl_get_program_build_info($handle, null, CL_PROGRAM_BINARY_TYPE)) {
                CL_PROGRAM_BINARY_TYPE_NONE => 'program',
                CL_PROGRAM_BINARY_TYPE_EXECUTABLE => 'built program',
                default => 'compiled program',
            },
            default => str_replace('cl_', '', $type),
        };
    }

    private static function idOf(mixed $context): string
    {
        return cl_get_context_info($context)['id'];
    }

    /** An object does not show that it is closed; a call with one fails, as it should. */
    private static function isOpen(mixed $handle): bool
    {
        return is_resource($handle) || is_object($handle);
    }

    /** Drops a mapping or shared memory that a call has closed. */
    public function retire(mixed $handle): void
    {
        foreach (['mapping', 'svm'] as $kind) {
            $open = array_filter($this->handles[$this->current][$kind] ?? [], fn (object $one) => $one !== $handle);
            $this->handles[$this->current][$kind] = array_values($open);
        }
        $this->noteClosed($handle);
    }
}
