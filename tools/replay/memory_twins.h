/* Buffers, pipes, mappings and shared virtual memory. */

/* PHP copies $data whatever the flags say, and gives zeros where the flags want a pointer and there is no data. */
static void *initial_data(cl_bitfield *flags, Bytes data, size_t size)
{
    if (data.start && !(*flags & CL_MEM_USE_HOST_PTR)) *flags |= CL_MEM_COPY_HOST_PTR;
    return data.start || !(*flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) ? data.start : host(size);
}

static void cl_create_buffer(cl_context context, cl_bitfield flags, size_t size, Bytes data)
{
    void *start = initial_data(&flags, data, size);
    contents(made(MEMORY, clCreateBuffer(context, flags, size, start, &error)));
}

static void cl_create_sub_buffer(cl_mem buffer, cl_bitfield flags, size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    contents(made(MEMORY, clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error)));
    reads(buffer, origin, size);
}

static void cl_create_pipe(cl_context context, cl_bitfield flags, cl_uint packet_size, cl_uint max_packets)
{
    made(MEMORY, clCreatePipe(context, flags, packet_size, max_packets, NULL, &error));
}

static void cl_get_pipe_info(cl_mem pipe, cl_uint name) { accepted(clGetPipeInfo(pipe, QUERY(CL_PIPE_PACKET_SIZE))); }

static void cl_enqueue_read_buffer(cl_command_queue command_queue, cl_mem buffer, size_t size, size_t offset,
    cl_bool blocking, Events wait_for)
{
    accepted(clEnqueueReadBuffer(command_queue, buffer, blocking, offset, size, host(size), ORDER));
    reads(buffer, offset, size);
}

static void cl_enqueue_write_buffer(cl_command_queue command_queue, cl_mem buffer, Bytes data, size_t offset,
    cl_bool blocking, Events wait_for)
{
    accepted(clEnqueueWriteBuffer(command_queue, buffer, blocking, offset, data.size, data.start, ORDER));
    writes(buffer, offset, data.size);
}

static void cl_enqueue_read_buffer_rect(cl_command_queue command_queue, cl_mem buffer, Origin buffer_origin,
    Origin host_origin, Region region, size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
    size_t host_slice_pitch, cl_bool blocking, Events wait_for)
{
    void *target = host(end_of(host_origin, region, host_row_pitch, host_slice_pitch));
    accepted(clEnqueueReadBufferRect(command_queue, buffer, blocking, buffer_origin, host_origin, region,
        buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, target, ORDER));
    reads(buffer, 0, end_of(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch));
}

static void cl_enqueue_write_buffer_rect(cl_command_queue command_queue, cl_mem buffer, Bytes data,
    Origin buffer_origin, Origin host_origin, Region region, size_t buffer_row_pitch, size_t buffer_slice_pitch,
    size_t host_row_pitch, size_t host_slice_pitch, cl_bool blocking, Events wait_for)
{
    accepted(clEnqueueWriteBufferRect(command_queue, buffer, blocking, buffer_origin, host_origin, region,
        buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, data.start, ORDER));
    spans(data.size, 0, end_of(host_origin, region, host_row_pitch, host_slice_pitch));
    writes(buffer, 0, end_of(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch));
}

static void cl_enqueue_copy_buffer_rect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
    Origin src_origin, Origin dst_origin, Region region, size_t src_row_pitch, size_t src_slice_pitch,
    size_t dst_row_pitch, size_t dst_slice_pitch, Events wait_for)
{
    accepted(clEnqueueCopyBufferRect(command_queue, src_buffer, dst_buffer, src_origin, dst_origin, region,
        src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch, ORDER));
    reads(src_buffer, 0, end_of(src_origin, region, src_row_pitch, src_slice_pitch));
    writes(dst_buffer, 0, end_of(dst_origin, region, dst_row_pitch, dst_slice_pitch));
}

static void cl_enqueue_fill_buffer(cl_command_queue command_queue, cl_mem buffer, Bytes pattern, size_t offset,
    size_t size, Events wait_for)
{
    accepted(clEnqueueFillBuffer(command_queue, buffer, pattern.start, pattern.size, offset, size, ORDER));
    writes(buffer, offset, size);
}

static void cl_enqueue_copy_buffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
    size_t src_offset, size_t dst_offset, size_t size, Events wait_for)
{
    accepted(clEnqueueCopyBuffer(command_queue, src_buffer, dst_buffer, src_offset, dst_offset, size, ORDER));
    reads(src_buffer, src_offset, size);
    writes(dst_buffer, dst_offset, size);
}

static void cl_enqueue_migrate_mem_objects(cl_command_queue command_queue, Memories mem_objects, cl_bitfield flags,
    Events wait_for)
{
    accepted(clEnqueueMigrateMemObjects(command_queue, mem_objects.count, mem_objects.items, flags, ORDER));
}

static void use_and_unmap(cl_command_queue queue, cl_mem memory, volatile char *start, size_t size)
{
    accepted(error);
    settle();
    for (size_t at = 0; at < size; at++) (void)start[at];
    accepted(clEnqueueUnmapMemObject(queue, memory, (void *)start, 0, NULL, NULL));
}

static void cl_enqueue_map_buffer(cl_command_queue command_queue, cl_mem buffer, cl_bitfield flags, size_t offset,
    size_t size, cl_bool blocking, Events wait_for)
{
    void *start = clEnqueueMapBuffer(command_queue, buffer, blocking, flags, offset, size, ORDER, &error);
    use_and_unmap(command_queue, buffer, start, size);
    writes(buffer, offset, size);
}

static void cl_enqueue_unmap_mem_object(cl_command_queue command_queue, cl_mem memobj, Mapping mapped, Events wait_for)
{
    cl_command_queue queue = plain_queue(context_of(mapped));
    bool is_buffer = ASK(cl_uint, clGetMemObjectInfo, mapped, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
    bool is_readable = !(ASK(cl_bitfield, clGetMemObjectInfo, mapped, CL_MEM_FLAGS) & CL_MEM_HOST_WRITE_ONLY);
    cl_bitfield flags = is_readable ? CL_MAP_READ : CL_MAP_WRITE;
    void *start = is_buffer ? clEnqueueMapBuffer(queue, mapped, CL_TRUE, flags, 0, 1, 0, NULL, NULL, &error)
                            : clEnqueueMapImage(queue, mapped, CL_TRUE, flags, TRIPLE(0), TRIPLE(1, 1, 1), &(size_t){0},
                                                &(size_t){0}, 0, NULL, NULL, &error);
    must(error);
    accepted(clEnqueueUnmapMemObject(command_queue, memobj, start, ORDER));
}

static void *part_of(Shared memory, size_t offset, size_t size)
{
    spans(memory.size, offset, size);
    return (void *)((uintptr_t)memory.start + offset);
}

static void cl_svm_alloc(cl_context context, cl_bitfield flags, size_t size, cl_uint alignment)
{
    void *start = clSVMAlloc(context, flags, size, alignment);
    accepted(start ? CL_SUCCESS : CL_INVALID_VALUE);
    if (alignment && (uintptr_t)start % alignment) verdict("corrupts", "the memory is not aligned as asked");
    clSVMFree(context, start);
}

static void cl_svm_free(cl_context context, Shared svm_pointer) { clSVMFree(context, svm_pointer.start); }

static void cl_enqueue_svm_free(cl_command_queue command_queue, SharedList svm_pointers, Events wait_for)
{
    static Columns all;
    all = columns(svm_pointers);
    void **starts = svm_pointers.count ? (void **)all.starts : NULL;
    accepted(clEnqueueSVMFree(command_queue, svm_pointers.count, starts, NULL, NULL, ORDER));
}

static void cl_enqueue_svm_map(cl_command_queue command_queue, Shared svm_pointer, cl_bitfield flags, size_t offset,
    size_t size, cl_bool blocking, Events wait_for)
{
    accepted(clEnqueueSVMMap(command_queue, blocking, flags, part_of(svm_pointer, offset, size), size, ORDER));
}

static void cl_enqueue_svm_unmap(cl_command_queue command_queue, Shared svm_pointer, Events wait_for)
{
    accepted(clEnqueueSVMUnmap(command_queue, svm_pointer.start, ORDER));
}

static void cl_enqueue_svm_memcpy(cl_command_queue command_queue, Shared dst_pointer, Shared src_pointer,
    size_t dst_offset, size_t src_offset, size_t size, cl_bool blocking, Events wait_for)
{
    void *target = part_of(dst_pointer, dst_offset, size), *source = part_of(src_pointer, src_offset, size);
    accepted(clEnqueueSVMMemcpy(command_queue, blocking, target, source, size, ORDER));
}

static void cl_enqueue_svm_mem_fill(cl_command_queue command_queue, Shared svm_pointer, Bytes pattern, size_t offset,
    size_t size, Events wait_for)
{
    void *target = part_of(svm_pointer, offset, size);
    accepted(clEnqueueSVMMemFill(command_queue, target, pattern.start, pattern.size, size, ORDER));
}

static void cl_enqueue_svm_migrate_mem(cl_command_queue command_queue, SharedList svm_pointers, cl_bitfield flags,
    Events wait_for)
{
    Columns all = columns(svm_pointers);
    accepted(clEnqueueSVMMigrateMem(command_queue, svm_pointers.count, all.starts, NULL, flags, ORDER));
}
