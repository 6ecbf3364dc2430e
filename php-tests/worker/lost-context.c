// A loader whose device stops as a GPU does after a kernel's fault: once DEVICE_FAULT is set, the contexts that exist
// fail for good. It passes all else to the real loader, which it is linked with.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

#define REAL(name) ((__typeof__(&name)) dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static cl_context newest, lost;

static int is_lost(cl_context context)
{
    if (getenv("DEVICE_FAULT")) {
        unsetenv("DEVICE_FAULT");
        // Kept, so that no later context has its address.
        clRetainContext(lost = newest);
    }
    return context == lost;
}

static cl_context context_of(cl_command_queue queue)
{
    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    return context;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
    void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status)
{
    return newest = REAL(clCreateContext)(properties, count, devices, notify, data, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *start, cl_int *status)
{
    return is_lost(context) ? *status = -9999, NULL : REAL(clCreateBuffer)(context, flags, size, start, status);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
    void *start, cl_uint count, const cl_event *events, cl_event *event)
{
    return is_lost(context_of(queue)) ? CL_OUT_OF_RESOURCES
        : REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, start, count, events, event);
}

cl_int clFinish(cl_command_queue queue)
{
    cl_int status = REAL(clFinish)(queue);
    return is_lost(context_of(queue)) ? CL_INVALID_COMMAND_QUEUE : status;
}
