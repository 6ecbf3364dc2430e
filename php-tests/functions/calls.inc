<?php

// One valid call of every function, for the tests of what all functions have in common.

require_once __DIR__ . '/images.inc';
require_once __DIR__ . '/spirv.inc';

final class SampleCalls
{
    private mixed $context;
    private mixed $queue;
    private mixed $device;
    private mixed $built;

    public function __construct()
    {
        [$this->context, $this->queue, $this->device] = setup(CL_QUEUE_PROFILING_ENABLE);
        $this->built = cl_get_kernel_info(build_kernel($this->context, ADD_SOURCE, 'add'), CL_KERNEL_PROGRAM);
    }

    /** @return ?array<string, mixed> new values for the required parameters; null where the device cannot make one */
    public function required(ReflectionFunction $function): ?array
    {
        $arguments = [];
        foreach (array_slice($function->getParameters(), 0, $function->getNumberOfRequiredParameters()) as $parameter) {
            $arguments[$parameter->name] = @$this->value($function->name, $parameter->name, $arguments);
        }
        return array_intersect_key($arguments, array_flip(array_keys($arguments, false, true))) ? null : $arguments;
    }

    private function value(string $function, string $parameter, array $earlier): mixed
    {
        $context = $this->context;
        return match ("$function $parameter") {
            'cl_create_sub_devices properties' => [CL_DEVICE_PARTITION_EQUALLY, 1],
            'cl_create_kernel name' => 'add',
            'cl_set_kernel_exec_info name' => CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
            'cl_set_kernel_arg index' => 1,
            'cl_create_sub_buffer origin' => 0,
            'cl_set_user_event_status event' => cl_create_user_event($context),
            'cl_build_program program', 'cl_compile_program program' => $this->source(),
            'cl_set_program_specialization_constant program' => cl_create_program_with_il($context, spirv_module()),
            default => $this->usualValue($parameter, $earlier),
        };
    }

    private function usualValue(string $parameter, array $earlier): mixed
    {
        $context = $this->context;
        return match (preg_replace('/^(src|dst|host|buffer)_/', '', $parameter)) {
            'platform' => cl_get_device_info($this->device, CL_DEVICE_PLATFORM),
            'device', 'devices' => $this->device,
            'context' => $context,
            'command_queue' => $this->queue,
            'buffer', 'memobj', 'handle' => cl_create_buffer($context, 0, 80, sample_bytes(80)),
            'mem_objects' => [$this->usualValue('buffer', [])],
            'mapped' => cl_enqueue_map_buffer($this->queue, $earlier['memobj']),
            'image' => (new SampleImage($context, 'image2d_t'))->handle,
            'pipe' => cl_create_pipe($context, 0, 4, 4),
            'pointer', 'svm_pointer' => cl_svm_alloc($context, 0, 16),
            'svm_pointers' => ($memory = cl_svm_alloc($context, 0, 16)) ? [$memory] : false,
            'sampler' => cl_create_sampler($context),
            'program' => $this->built,
            'programs' => cl_compile_program($program = $this->source()) ? [$program] : false,
            'binaries' => cl_get_program_info($this->built, CL_PROGRAM_BINARIES),
            'kernel' => $this->kernel(),
            'event' => $this->finishedRead(),
            'events' => [$this->finishedRead()],
            'callback' => fn () => null,
            'string' => ADD_SOURCE,
            'il' => spirv_module(),
            'kernel_names' => 'absent',
            'format' => RGBA_BYTES,
            'desc' => ['image_type' => CL_MEM_OBJECT_IMAGE1D, 'image_width' => 1],
            'data' => sample_bytes(80),
            'pattern', 'bytes' => 'abcd',
            'origin' => [0],
            'region' => [2, 2],
            'color', 'values' => [1, 2, 3, 4],
            'type' => CL_C_TYPE_UINT,
            'spec_id' => 7,
            'size', 'packet_size', 'max_packets' => 4,
            'global_size', 'value' => 1,
            'flags', 'offset', 'index', 'status', 'execution_status', 'code' => 0,
        };
    }

    private function source(): mixed
    {
        return cl_create_program_with_source($this->context, ADD_SOURCE);
    }

    private function kernel(): mixed
    {
        $kernel = cl_create_kernel($this->built, 'add');
        cl_set_kernel_arg($kernel, 0, int_buffer($this->context, [1]));
        cl_set_kernel_arg($kernel, 1, 1);
        return $kernel;
    }

    private function finishedRead(): mixed
    {
        cl_enqueue_read_buffer($this->queue, int_buffer($this->context, [1]), event: $event);
        return $event;
    }
}
