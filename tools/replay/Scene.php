<?php

namespace OpenCL\Fuzz;

use OpenCL\SharedMemory;
use OpenCL\Type;

/** Writes the C statements that rebuild a call's handles. Each method gives the variable that holds one. */
final class Scene
{
    // States that no query shows, and the part of a refusal's message that does.
    public const FAILED_EVENT = 'EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST';
    public const NOT_MAPPED = 'is not mapped';
    public const OVERLAP = 'overlap';
    private const STALLED = 'would wait for ever';
    private const UNFINISHED = 'has not completed';
    private const LIVE_KERNELS = 'still alive';
    private const MAPPED = 'mapped already';
    private const UNSET_PARAMETER = '/parameter (\d+) .* is not set/';

    // The fuzzer's own types, whose sizes a driver does not give.
    private const VALUE_SIZES = ['real' => 4, 'struct pair' => 32];

    /** @var list<string> */
    public array $statements = [];
    public bool $hasFailedEvent = false;
    /** @var array<string, string> */
    private array $variables = [];

    public function __construct(private History $history, private string $refusal)
    {
    }

    public function platform(mixed $platform): string
    {
        return 'platform_named(' . c_text(cl_get_platform_info($platform, CL_PLATFORM_NAME)) . ')';
    }

    public function device(mixed $device): string
    {
        $info = cl_get_device_info($device);
        return $this->variable('cl_device_id', $info['id'], fn (): string => $info['parent_device']
            ? "new_sub_device({$this->device($info['parent_device'])}, " . c_properties($info['partition_type']) . ')'
            : "device_named({$this->platform($info['platform'])}, " . c_text($info['name']) . ')');
    }

    /** @param ?array<mixed> $devices */
    public function devices(?array $devices): string
    {
        return c_list('cl_device_id', $devices, $this->device(...));
    }

    public function context(mixed $context): string
    {
        $info = cl_get_context_info($context);
        return $this->variable('cl_context', $info['id'], fn () => "new_context({$this->devices($info['devices'])})");
    }

    public function queue(mixed $queue): string
    {
        $info = cl_get_command_queue_info($queue);
        $make = fn (): string
            => "new_queue({$this->context($info['context'])}, {$this->device($info['device'])}, {$info['properties']})";
        return $this->variable('cl_command_queue', $info['id'], $make, $this->isHeldBack() ? 'hold_back(%s);' : null);
    }

    public function memory(mixed $memory): string
    {
        $info = cl_get_mem_object_info($memory);
        return $this->variable('cl_mem', $info['id'], function () use ($memory, $info): string {
            [$context, $parent] = [$this->context($info['context']), $info['associated_memobject']];
            if ($info['type'] === CL_MEM_OBJECT_PIPE) {
                ['packet_size' => $size, 'max_packets' => $count] = cl_get_pipe_info($memory);
                return "keep(MEMORY, clCreatePipe($context, 0, $size, $count, NULL, &error))";
            }
            if ($info['type'] === CL_MEM_OBJECT_BUFFER) {
                return $parent
                    ? "new_sub_buffer({$this->memory($parent)}, {$info['flags']}, {$info['offset']}, {$info['size']})"
                    : "new_buffer($context, {$info['flags']}, {$info['size']})";
            }
            $image = cl_get_image_info($memory);
            $desc = ['image_type' => $info['type'], 'buffer' => $parent ?? $image['buffer']];
            $isPitched = $desc['buffer'] && $info['type'] === CL_MEM_OBJECT_IMAGE2D;
            foreach (['width', 'height', 'depth', 'array_size', ...$isPitched ? ['row_pitch'] : []] as $field) {
                $desc["image_$field"] = $image[$field];
            }
            return "new_image($context, {$info['flags']}, " . c_format($image['format']) . ", {$this->desc($desc)})";
        });
    }

    /** @param array<mixed> $desc */
    public function desc(array $desc): string
    {
        $fields = [];
        foreach ($desc as $name => $value) {
            $fields[] = match ($name) {
                'buffer', 'mem_object' => '.buffer = ' . ($value === null ? 'NULL' : $this->memory($value)),
                'image_type', 'num_mip_levels', 'num_samples' => ".$name = " . c_number($value, 32),
                'image_width', 'image_height', 'image_depth', 'image_array_size', 'image_row_pitch', 'image_slice_pitch'
                    => ".$name = " . c_number($value),
                default => throw new Inexpressible(Inexpressible::WRONG_TYPE),
            };
        }
        return '(cl_image_desc){' . (implode(', ', $fields) ?: '0') . '}';
    }

    public function sampler(mixed $sampler): string
    {
        $info = cl_get_sampler_info($sampler);
        $modes = "{$info['normalized_coords']}, {$info['addressing_mode']}, {$info['filter_mode']}";
        $make = fn (): string => "keep(SAMPLER, clCreateSampler({$this->context($info['context'])}, $modes, &error))";
        return $this->variable('cl_sampler', $info['id'], $make);
    }

    public function shared(SharedMemory $memory, bool $isMapped = false): string
    {
        [$owner, $flags] = $this->history->shared[$memory] ?? throw new Inexpressible(Inexpressible::WRONG_TYPE);
        $context = $this->context($owner);
        $map = $isMapped || $this->says(self::MAPPED) ? "map_shared($context, %s);" : null;
        $make = fn (): string => "new_shared($context, $flags, $memory->size)";
        return $this->variable('Shared', History::keyOf($memory), $make, $map);
    }

    public function event(mixed $event, bool $isAwaited = false): string
    {
        $info = cl_get_event_info($event);
        $status = $info['command_execution_status'];
        // An event that is not what the call was refused for would only hide how C takes the rest.
        if ($isAwaited && !$this->says($status < 0 ? self::FAILED_EVENT : self::STALLED)) {
            $status = CL_COMPLETE;
        }
        $this->hasFailedEvent = $this->hasFailedEvent || $status < 0;
        $make = fn (): string => $info['command_type'] === CL_COMMAND_USER || $status < 0
            ? "new_user_event({$this->context($info['context'])}, $status)"
            : "new_marker({$this->queue($info['command_queue'])}, " . ($this->isHeldBack() ? 'false' : 'true') . ')';
        return $this->variable('cl_event', $info['id'], $make);
    }

    public function program(mixed $program): string
    {
        // One query at a time, since the whole table makes a driver compile every kernel.
        $context = $this->context(cl_get_program_info($program, CL_PROGRAM_CONTEXT));
        $make = fn (): string => $this->programIn($context, $program);
        $kernels = $this->says(self::LIVE_KERNELS) ? 'make_kernels(%s);' : null;
        return $this->variable('cl_program', History::keyOf($program), $make, $kernels);
    }

    public function kernel(mixed $kernel): string
    {
        $info = cl_get_kernel_info($kernel);
        $name = c_text($info['function_name']);
        $make = fn (): string => "keep(KERNEL, clCreateKernel({$this->program($info['program'])}, $name, &error))";
        return $this->variable('cl_kernel', $info['id'], $make);
    }

    public function boundKernel(mixed $kernel): string
    {
        $variable = $this->kernel($kernel);
        $context = $this->context(cl_get_kernel_info($kernel, CL_KERNEL_CONTEXT));
        $unset = preg_match(self::UNSET_PARAMETER, $this->refusal, $match) ? (int) $match[1] : null;
        for ($index = 0; $index < cl_get_kernel_info($kernel, CL_KERNEL_NUM_ARGS); $index++) {
            if ($index !== $unset) {
                $this->statements[] = "bind($variable, $index, {$this->validArgument($context, $kernel, $index)});";
            }
        }
        return $variable;
    }

    public function says(string $phrase): bool
    {
        return str_contains($this->refusal, $phrase);
    }

    private function isHeldBack(): bool
    {
        return $this->says(self::STALLED) || $this->says(self::UNFINISHED);
    }

    private function programIn(string $context, mixed $program): string
    {
        $all = cl_get_program_info($program, CL_PROGRAM_DEVICES);
        $ask = fn (mixed $device, int $name): mixed => cl_get_program_build_info($program, $device, $name);
        $isReady = fn (mixed $device): bool => $ask($device, CL_PROGRAM_BUILD_STATUS) === CL_BUILD_SUCCESS;
        $ready = array_values(array_filter($all, $isReady));
        $settings = $this->devices($ready) . ', ' . c_text($ask($ready[0] ?? null, CL_PROGRAM_BUILD_OPTIONS));
        $fromSource = fn (string $source): string => "new_program($context, " . c_text(rtrim($source, "\0")) . ')';
        if ($parts = $this->history->linked[History::keyOf($program)] ?? null) {
            $compile = fn (string $source): string => $source === ''
                ? throw new Inexpressible('a program linked from binaries')
                : "compiled({$fromSource($source)}, EMPTY, NULL)";
            return "linked($context, $settings, " . c_list('cl_program', $parts, $compile) . ')';
        }
        if (($source = cl_get_program_info($program, CL_PROGRAM_SOURCE)) !== '') {
            $made = $fromSource($source);
        } elseif (($il = cl_get_program_info($program, CL_PROGRAM_IL)) !== '') {
            $il = c_quoted($il) . ', ' . strlen($il);
            $made = "keep(PROGRAM, clCreateProgramWithIL($context, $il, &error))";
        } else {
            $binaries = c_list('Bytes', cl_get_program_info($program, CL_PROGRAM_BINARIES), c_binary(...));
            $made = "keep(PROGRAM, from_binaries($context, {$this->devices($all)}, $binaries))";
        }
        return match ($ready ? $ask($ready[0], CL_PROGRAM_BINARY_TYPE) : null) {
            CL_PROGRAM_BINARY_TYPE_EXECUTABLE => "built($made, $settings)",
            CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT => "compiled($made, $settings)",
            default => $made,
        };
    }

    private function validArgument(string $context, mixed $kernel, int $index): string
    {
        ['address_qualifier' => $space, 'type_name' => $type] = cl_get_kernel_arg_info($kernel, $index);
        $image = '(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 1, 1}';
        return match (true) {
            $space === CL_KERNEL_ARG_ADDRESS_LOCAL
                => '(Value){NULL, ' . c_number($this->history->numbers[History::keyOf($kernel)][$index] ?? 1) . '}',
            str_ends_with((string) $type, '*') => "HANDLE(new_buffer($context, 0, 16))",
            $type === 'image2d_t' => "HANDLE(new_image($context, 0, $image))",
            $type === 'sampler_t'
                => "HANDLE(keep(SAMPLER, clCreateSampler($context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error)))",
            default => 'repeated(0, ' . (self::VALUE_SIZES[$type] ?? Type::of((string) $type)->size) . ')',
        };
    }

    /**
     * One variable for each handle, so that two arguments share a context in C just when they did in PHP.
     *
     * @param callable(): string $make
     * @param ?string $then a statement about the new variable
     */
    private function variable(string $type, string $id, callable $make, ?string $then = null): string
    {
        if (!isset($this->variables["$type $id"])) {
            $value = $make();
            $name = strtolower(str_replace('cl_', '', $type)) . '_' . count($this->variables);
            $this->variables["$type $id"] = $name;
            array_push($this->statements, "$type $name = $value;", ...$then ? [sprintf($then, $name)] : []);
        }
        return $this->variables["$type $id"];
    }
}
