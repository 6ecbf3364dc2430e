/* Makes the handles that a call needs, and keeps them for the checks and the releases. */

enum { BUFFER_BYTE = 0x11, HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR };

typedef enum { DEVICE, CONTEXT, QUEUE, BUFFER, MEMORY, SAMPLER, PROGRAM, KERNEL, EVENT, UNSET_EVENT } Kind;

static struct { Kind kind; void *handle; } kept[4 * MOST];
static int kept_count;

/* `handle` is from a call that left its code in `error`. */
static void *keep(Kind kind, void *handle)
{
    must(error);
    kept[kept_count].kind = kind;
    return kept[kept_count++].handle = handle;
}

/* The same for what the replayed call makes. */
static void *made(Kind kind, void *handle)
{
    accepted(error);
    return keep(kind, handle);
}

static void release_all(void)
{
    while (kept_count-- > 0) {
        void *handle = kept[kept_count].handle;
        switch (kept[kept_count].kind) {
        case DEVICE: clReleaseDevice(handle); break;
        case CONTEXT: clReleaseContext(handle); break;
        case QUEUE: clReleaseCommandQueue(handle); break;
        case BUFFER: case MEMORY: clReleaseMemObject(handle); break;
        case SAMPLER: clReleaseSampler(handle); break;
        case PROGRAM: clReleaseProgram(handle); break;
        case KERNEL: clReleaseKernel(handle); break;
        case EVENT: case UNSET_EVENT: clReleaseEvent(handle); break;
        }
    }
}

/* The answer to a query, or zero. */
#define ASK(type, query, handle, name) \
    ({ type answer = 0; query(handle, name, sizeof answer, &answer, NULL); answer; })

static cl_platform_id platform_named(Text wanted)
{
    cl_platform_id all[MOST];
    cl_uint count = 0;
    must(clGetPlatformIDs(MOST, all, &count));
    for (cl_uint index = 0; index < count; index++) {
        char name[1024] = "";
        clGetPlatformInfo(all[index], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strcmp(name, wanted) == 0) return all[index];
    }
    verdict("not rebuilt", "no such platform");
}

static cl_device_id device_named(cl_platform_id platform, Text wanted)
{
    cl_device_id all[MOST];
    cl_uint count = 0;
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, all, &count));
    for (cl_uint index = 0; index < count; index++) {
        char name[1024] = "";
        clGetDeviceInfo(all[index], CL_DEVICE_NAME, sizeof name, name, NULL);
        if (strstr(name, wanted)) return all[index];
    }
    verdict("not rebuilt", "no such device");
}

static cl_device_id new_sub_device(cl_device_id parent, Properties partition)
{
    cl_device_id parts[1024] = {0};
    error = clCreateSubDevices(parent, partition, 1024, parts, NULL);
    return keep(DEVICE, parts[0]);
}

/* Kept here, since PoCL's answer to CL_CONTEXT_DEVICES has the parent in place of a sub-device. */
static struct { cl_context context; cl_device_id device; } first_devices[MOST];
static int context_count;

static cl_context new_context(Devices devices)
{
    cl_context context = keep(CONTEXT, clCreateContext(NULL, devices.count, devices.items, NULL, NULL, &error));
    first_devices[context_count].device = *(cl_device_id *)devices.items;
    return first_devices[context_count++].context = context;
}

static cl_device_id first_device(cl_context context)
{
    for (int index = 0; index < context_count; index++) {
        if (first_devices[index].context == context) return first_devices[index].device;
    }
    verdict("not rebuilt", "no such context");
}

static cl_command_queue new_queue(cl_context context, cl_device_id device, cl_bitfield flags)
{
    if (!(flags & CL_QUEUE_ON_DEVICE)) return keep(QUEUE, clCreateCommandQueue(context, device, flags, &error));
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    return keep(QUEUE, clCreateCommandQueueWithProperties(context, device, properties, &error));
}

static cl_command_queue plain_queue(cl_context context) { return new_queue(context, first_device(context), 0); }

static cl_mem new_buffer(cl_context context, cl_bitfield flags, size_t size)
{
    flags |= flags & CL_MEM_USE_HOST_PTR ? 0 : CL_MEM_COPY_HOST_PTR;
    return keep(BUFFER, clCreateBuffer(context, flags, size, repeated(BUFFER_BYTE, size).start, &error));
}

/* A query also gives the flags that a view inherits, and these may not be passed. */
static cl_mem new_sub_buffer(cl_mem parent, cl_bitfield flags, size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    flags &= ~HOST_POINTER_FLAGS;
    return keep(MEMORY, clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
}

static cl_mem new_image(cl_context context, cl_bitfield flags, cl_image_format format, cl_image_desc desc)
{
    return keep(MEMORY, clCreateImage(context, flags & ~HOST_POINTER_FLAGS, &format, &desc, NULL, &error));
}

static Shared new_shared(cl_context context, cl_bitfield flags, size_t size)
{
    void *start = clSVMAlloc(context, flags, size, 0);
    must(start ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    return (Shared){start, size};
}

static void map_shared(cl_context context, Shared memory)
{
    must(clEnqueueSVMMap(plain_queue(context), CL_TRUE, CL_MAP_READ, memory.start, memory.size, 0, NULL, NULL));
}

static cl_event new_user_event(cl_context context, cl_int status)
{
    cl_event event = keep(status > CL_COMPLETE ? UNSET_EVENT : EVENT, clCreateUserEvent(context, &error));
    if (status <= CL_COMPLETE) must(clSetUserEventStatus(event, status));
    /* A driver may spin while it waits for this one, and no such case has much else to do. */
    else busy_seconds = IDLE_SECONDS + 1;
    return event;
}

static cl_event new_marker(cl_command_queue queue, bool complete)
{
    cl_event event = NULL;
    error = clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    keep(EVENT, event);
    if (complete) must(clWaitForEvents(1, &event));
    return event;
}

/* Later commands wait for a user event that is set only after the call. */
static void hold_back(cl_command_queue queue)
{
    cl_event gate = new_user_event(ASK(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), CL_SUBMITTED);
    must(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
}

static cl_program new_program(cl_context context, Text source)
{
    return keep(PROGRAM, clCreateProgramWithSource(context, 1, &source, NULL, &error));
}

static cl_program compiled(cl_program program, Devices devices, Text options)
{
    must(clCompileProgram(program, devices.count, devices.items, options, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_program built(cl_program program, Devices devices, Text options)
{
    must(clBuildProgram(program, devices.count, devices.items, options, NULL, NULL));
    return program;
}

static cl_program linked(cl_context context, Devices devices, Text options, Programs parts)
{
    return keep(PROGRAM, clLinkProgram(context, devices.count, devices.items, options, parts.count, parts.items, NULL,
                                       NULL, &error));
}

/* Splits a list of Bytes as the C API wants it. */
typedef struct { const void *starts[MOST]; size_t sizes[MOST]; } Columns;

static Columns columns(List list)
{
    Columns all = {0};
    for (cl_uint index = 0; index < list.count; index++) {
        all.starts[index] = ((Bytes *)list.items)[index].start;
        all.sizes[index] = ((Bytes *)list.items)[index].size;
    }
    return all;
}

static cl_program from_binaries(cl_context context, Devices devices, Binaries binaries)
{
    Columns all = columns(binaries);
    const unsigned char **starts = (const unsigned char **)all.starts;
    return clCreateProgramWithBinary(context, devices.count, devices.items, all.sizes, starts, NULL, &error);
}

static cl_int make_kernels(cl_program program)
{
    cl_kernel all[MOST];
    cl_uint count = 0;
    cl_int status = clCreateKernelsInProgram(program, MOST, all, &count);
    while (status == CL_SUCCESS && count > 0) keep(KERNEL, all[--count]);
    return status;
}

#define HANDLE(handle) bytes(&(void *){handle}, sizeof(void *))

static void bind(cl_kernel kernel, cl_uint index, Value value)
{
    must(clSetKernelArg(kernel, index, value.size, value.start));
}
