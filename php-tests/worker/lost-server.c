// A loader whose devices pass for PoCL-Remote's. Once SERVER_LOST is set they are unavailable, and no command ends.
// It passes all else to the real loader, which it is linked with.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name)) dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

// The loss shows only after a while, so that it comes in the middle of a wait.
static int polls;

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *answer, size_t *length)
{
    static const char version[] = "OpenCL 3.0 PoCL HSTR: pocl-remote";
    if (name == CL_DEVICE_VERSION) {
        if (answer) memcpy(answer, version, sizeof version);
        if (length) *length = sizeof version;
        return CL_SUCCESS;
    }
    return polls > 100 ? CL_DEVICE_NOT_AVAILABLE : REAL(clGetDeviceInfo)(device, name, size, answer, length);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *answer, size_t *length)
{
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && getenv("SERVER_LOST")) {
        polls++;
        return *(cl_int *)answer = CL_SUBMITTED, CL_SUCCESS;
    }
    return REAL(clGetEventInfo)(event, name, size, answer, length);
}

// These would hang.
#define FATAL(name, parameters, arguments) \
    cl_int name parameters { return getenv("SERVER_LOST") ? abort(), 0 : REAL(name) arguments; }

FATAL(clFinish, (cl_command_queue queue), (queue))
FATAL(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
FATAL(clReleaseMemObject, (cl_mem mem), (mem))
FATAL(clEnqueueReadBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
    void *start, cl_uint count, const cl_event *events, cl_event *event),
    (queue, buffer, blocking, offset, size, start, count, events, event))
