<?php

namespace OpenCL\Fuzz;

use OpenCL\SharedMemory;

/** Turns one refused call into C: its scene, and then a call of its twin in one of the *_twins.h files. */
final class Translator
{
    private Scene $scene;

    /** @param array<string, mixed> $arguments by name */
    public function __construct(
        private History $history,
        private string $function,
        private array $arguments,
        string $refusal,
    ) {
        $this->scene = new Scene($history, $refusal);
    }

    /**
     * @return list<string>
     * @throws Inexpressible
     */
    public function statements(): array
    {
        try {
            $this->function === 'Kernel::run' && $this->becomeLaunch();
            $parameters = self::twins()[$this->function] ?? throw new Inexpressible('a function with no C twin');
            $this->fillDefaults();
            $this->checkShapes();
            $values = array_map($this->expression(...), $parameters, array_keys($parameters));
            $this->addOverlappingSubBuffer();
        } catch (\Error | \OpenCL\Exception | \LogicException) {
            // The queries refuse what is no live handle of their kind. An event's may run a callback that throws.
            throw new Inexpressible(Inexpressible::WRONG_TYPE);
        }
        if ($this->scene->says(Scene::FAILED_EVENT) && !$this->scene->hasFailedEvent) {
            throw new Inexpressible("the report of an earlier command's failure");
        }
        return [...$this->scene->statements, 'begin_call();', "$this->function(" . implode(', ', $values) . ');'];
    }

    /** @return array<string, array<string, string>> each twin's C types, by the names of its parameters */
    private static function twins(): array
    {
        static $twins = [];
        foreach ($twins ? [] : glob(__DIR__ . '/*_twins.h') as $file) {
            preg_match_all('/^static void (cl_\w+)\(([^)]*)\)/m', file_get_contents($file), $found, PREG_SET_ORDER);
            foreach ($found as [, $name, $list]) {
                preg_match_all('/(\w+) (\w+)/', $list, $parameters);
                $twins[$name] = array_combine($parameters[2], $parameters[1]);
            }
        }
        return $twins;
    }

    private function becomeLaunch(): void
    {
        if ($this->scene->says('($args)') || $this->scene->says('parameter ')) {
            throw new Inexpressible('a function with no C twin');
        }
        ['this' => $kernel, 'args' => $values] = $this->arguments;
        foreach ($values as $index => $value) {
            $this->history->noteArgument($kernel, $index, $value);
        }
        $this->function = 'cl_enqueue_nd_range_kernel';
        $this->arguments = [
            'command_queue' => cl_create_command_queue(cl_get_kernel_info($kernel, CL_KERNEL_CONTEXT)),
            'kernel' => $kernel,
            'global_size' => $this->arguments['global'],
            'local_size' => $this->arguments['local'] ?? null,
            'global_offset' => $this->arguments['offset'] ?? null,
        ];
    }

    /** Puts in what PHP takes a missing or null argument to mean. */
    private function fillDefaults(): void
    {
        $given = &$this->arguments;
        foreach ((new \ReflectionFunction($this->function))->getParameters() as $parameter) {
            $given += $parameter->isOptional() ? [$parameter->name => $parameter->getDefaultValue()] : [];
            $isNull = $given[$parameter->name] === null;
            // A handle's parameter has no declared type, and so allows null only as its default.
            $mayBeNull = $parameter->hasType() ? $parameter->allowsNull() : $parameter->isOptional();
            if ($isNull && !$mayBeNull && $parameter->name !== 'devices') {
                throw new Inexpressible(Inexpressible::WRONG_TYPE);
            }
        }
        if (array_key_exists('size', $given) && $given['size'] === null) {
            $whole = $given['buffer'] ?? $given['src_buffer'] ?? $given['svm_pointer'] ?? $given['src_pointer'];
            $given['size'] = size_of($whole) - c_number($given['offset'] ?? $given['src_offset']);
        }
        if (array_key_exists('region', $given) && $given['region'] === null) {
            $rest = fn (int $length, int $first): int => $length - $first;
            $given['region'] = array_map($rest, extent_of($given['image']), array_pad($given['origin'], 3, 0));
        }
        if (str_starts_with($this->function, 'cl_create_program_with_b')) {
            $given['devices'] ??= cl_get_context_info($given['context'], CL_CONTEXT_DEVICES);
        }
    }

    /** C has one count for lists that belong together, and no callbacks but functions. */
    private function checkShapes(): void
    {
        $countsDiffer = function (string ...$names): bool {
            $lists = array_filter(array_intersect_key($this->arguments, array_flip($names)), fn ($one) => isset($one));
            return count(array_unique(array_map(fn (mixed $one): int => count(self::listOf($one)), $lists))) > 1;
        };
        $callback = $this->arguments['callback'] ?? null;
        if (
            $countsDiffer('global_size', 'local_size', 'global_offset') || $countsDiffer('devices', 'binaries')
            || ($callback !== null && !$callback instanceof \Closure)
        ) {
            throw new Inexpressible(Inexpressible::WRONG_TYPE);
        }
    }

    /** No query lists a buffer's sub-buffers; a whole one overlaps whatever the call asks for. */
    private function addOverlappingSubBuffer(): void
    {
        if ($this->function === 'cl_create_sub_buffer' && $this->scene->says(Scene::OVERLAP)) {
            $parent = $this->scene->memory($this->arguments['buffer']);
            $this->scene->statements[] = "contents(new_sub_buffer($parent, 0, 0, size_of($parent)));";
        }
    }

    private function expression(string $type, string $name): string
    {
        [$value, $scene] = [$this->arguments[$name], $this->scene];
        $isUnmap = $this->function === 'cl_enqueue_svm_unmap';
        return match ($type) {
            'size_t', 'cl_bitfield' => c_number($value),
            'cl_uint', 'cl_int' => c_number($value ?? 0, 32),
            'cl_bool' => c_number(is_bool($value) ? (int) $value : null),
            'Text' => c_text($value),
            'Bytes' => c_bytes($value),
            'Origin' => c_triple($value, 0),
            'Region' => c_triple($value, 1),
            'Sizes' => c_list('size_t', self::listOf($value), c_number(...)),
            'Texts' => c_list('Bytes', self::listOf($value), fn (mixed $text): string => c_bytes($text ?? 0)),
            'Binaries' => c_list('Bytes', self::listOf($value), c_binary(...)),
            'Properties' => $this->properties($value),
            'Value' => $this->value($value),
            'cl_image_format' => c_format($value),
            'cl_image_desc' => $scene->desc($value),
            'cl_platform_id' => $value === null ? 'NULL' : $scene->platform($value),
            'cl_device_id' => $value === null ? 'NULL' : $scene->device($value),
            'Devices' => $scene->devices(self::listOf($value)),
            'cl_context' => $scene->context($value),
            'cl_command_queue' => $scene->queue($value),
            'cl_event' => $scene->event($value),
            'Events' => c_list('cl_event', $value, fn (mixed $event): string => $scene->event($event, true)),
            'cl_mem' => $scene->memory($value),
            'Memories' => c_list('cl_mem', $value, $scene->memory(...)),
            'Mapping' => $scene->memory($this->history->mapped[$value]),
            'Shared' => $scene->shared($value, $isUnmap && !$scene->says(Scene::NOT_MAPPED)),
            'SharedList' => c_list('Shared', $value, $scene->shared(...)),
            'cl_program' => $scene->program($value),
            'Programs' => c_list('cl_program', $value, $scene->program(...)),
            'Headers' => c_list('Header', array_keys($value), fn (int|string $key): string
                => '{' . c_text($key) . ", {$scene->program($value[$key])}}"),
            'cl_kernel' => $scene->kernel($value),
            'BoundKernel' => $scene->boundKernel($value),
            default => throw new \UnexpectedValueException("a twin has the unknown type $type"),
        };
    }

    /** @return array<mixed> */
    private static function listOf(mixed $value): array
    {
        return is_array($value) ? $value : ($value === null ? [] : [$value]);
    }

    /** @param array<mixed>|int|null $given */
    private function properties(mixed $given): string
    {
        if (!is_array($given)) {
            return match (true) {
                $given === null => 'NULL',
                $this->function === 'cl_create_command_queue'
                    => c_properties(['CL_QUEUE_PROPERTIES', c_number($given)]),
                default => throw new Inexpressible(Inexpressible::WRONG_TYPE),
            };
        }
        $items = array_is_list($given) ? $given : array_merge(...array_map(null, array_keys($given), $given));
        $write = fn (mixed $item, mixed $before): string => $before === CL_CONTEXT_PLATFORM
            ? "(intptr_t){$this->scene->platform($item)}"
            : c_number($item);
        return c_properties($items ? array_map($write, $items, [null, ...array_slice($items, 0, -1)]) : []);
    }

    /** The bytes of a kernel's argument, of its execution info, or of a specialization constant. */
    private function value(mixed $value): string
    {
        if ($this->function === 'cl_set_kernel_exec_info') {
            $start = fn (SharedMemory $memory): string => "{$this->scene->shared($memory)}.start";
            return match (true) {
                is_bool($value) && $this->arguments['name'] !== CL_KERNEL_EXEC_INFO_SVM_PTRS
                    => c_bytes(pack('L', $value)),
                $value && $this->arguments['name'] !== CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM => sprintf(
                    'bytes((void *[]){%s}, %d * sizeof(void *))',
                    implode(', ', array_map($start, $value)),
                    count($value),
                ),
                default => throw new Inexpressible(Inexpressible::WRONG_TYPE),
            };
        }
        if (isset($this->arguments['type'])) {
            return c_bytes(cl_pack($this->arguments['type'], [$value]));
        }
        ['kernel' => $kernel, 'index' => $index] = $this->arguments;
        $isParameter = $index >= 0 && $index < cl_get_kernel_info($kernel, CL_KERNEL_NUM_ARGS);
        $info = $isParameter ? cl_get_kernel_arg_info($kernel, $index) : ['type_name' => 'int'];
        $type = (string) $info['type_name'];
        $takesMemory = !$isParameter || str_ends_with($type, '*') || str_starts_with($type, 'image');
        return match (true) {
            ($info['address_qualifier'] ?? null) === CL_KERNEL_ARG_ADDRESS_LOCAL
                => '(Value){NULL, ' . c_number($value) . '}',
            $type === 'sampler_t' => "HANDLE({$this->scene->sampler($value)})",
            $takesMemory && $value === null => 'HANDLE(NULL)',
            $takesMemory && Pool::typeOf($value) === 'cl_mem' => "HANDLE({$this->scene->memory($value)})",
            default => c_bytes(cl_pack(\OpenCL\Type::of($type), [$value])),
        };
    }
}
