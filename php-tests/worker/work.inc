<?php

// The same small job at both levels of the API. It needs no other file, so a server's pages can hold a copy.

const LEVELS = ['functions', 'objects'];

/** Source that no driver has in its cache, so that it has to compile and link. */
function fresh_source(): string
{
    $source = 'kernel void triple(global int *v) { size_t i = get_global_id(0); v[i] = min(3 * v[i], %d); }';
    return sprintf($source, random_int(9, 1 << 30));
}

/** Triples 1, 2 and 3 on the default device, and gives the result as JSON. */
function triple(string $level): string
{
    if ($level === 'objects') {
        $gpu = OpenCL\Context::default();
        $gpu->build(fresh_source())->kernel('triple')->run([$values = $gpu->buffer([1, 2, 3], 'int')], 3);
        return json_encode($values->toArray());
    }
    $devices = array_map(fn ($platform) => @cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL), cl_get_platform_ids());
    $context = cl_create_context(current(array_filter($devices))[0]);
    $queue = cl_create_command_queue($context);
    $program = cl_create_program_with_source($context, fresh_source());
    cl_build_program($program);
    $kernel = cl_create_kernel($program, 'triple');
    $values = cl_create_buffer($context, CL_MEM_READ_WRITE, 12, pack('l*', 1, 2, 3));
    cl_set_kernel_arg($kernel, 0, $values);
    cl_enqueue_nd_range_kernel($queue, $kernel, 3);
    return json_encode(cl_unpack(CL_C_TYPE_INT, cl_enqueue_read_buffer($queue, $values)));
}
