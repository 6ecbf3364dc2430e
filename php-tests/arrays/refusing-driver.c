// A loader whose device refuses some kernels. It passes all else to the real loader, which it is linked with.
//
// With AS_H100 set it poses as NVIDIA's, so that kernels with inline PTX come, which the real driver cannot build.
// LARGEST_GROUP is the most work-items that a launch may have, whatever the device and the kernel report.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name)) dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static cl_int answer(const void *value, size_t size, void *out, size_t *size_out)
{
    if (out) memcpy(out, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *out, size_t *size_out)
{
    if (getenv("AS_H100") && name == CL_PLATFORM_NAME) return answer("NVIDIA CUDA", 12, out, size_out);
    return REAL(clGetPlatformInfo)(platform, name, room, out, size_out);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *out, size_t *size_out)
{
    if (name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) return answer(&(cl_uint){9}, sizeof(cl_uint), out, size_out);
    if (name == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV) return answer(&(cl_uint){0}, sizeof(cl_uint), out, size_out);
    return REAL(clGetDeviceInfo)(device, name, room, out, size_out);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
    const size_t *global, const size_t *local, cl_uint count, const cl_event *events, cl_event *event)
{
    const char *largest = getenv("LARGEST_GROUP");
    if (largest && local && local[0] > (size_t)atoi(largest)) return CL_INVALID_WORK_GROUP_SIZE;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, global, local, count, events, event);
}
