// Two drivers that a test machine does not have, as far as listing and queries: Mesa's Clover, and one for an AMD card.
// It stands in for the loader.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <string.h>

static char clover, amd;

static cl_int answer(const void *value, size_t size, void *out, size_t *size_out)
{
    if (out) memcpy(out, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

#define TEXT(text) answer(text, strlen(text) + 1, out, size_out)
#define VALUES(type, ...) answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), out, size_out)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    if (count) *count = 2;
    return answer((void *[]){&clover, &amd}, 2 * sizeof(void *), out, NULL);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *out, size_t *size_out)
{
    return TEXT((char *)platform == &clover ? "Clover" : "AMD Accelerated Parallel Processing");
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out, cl_uint *count)
{
    if (count) *count = 1;
    return answer(&platform, sizeof platform, out, NULL);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *out, size_t *size_out)
{
    int old = (char *)device == &clover;
    switch (name) {
    case CL_DEVICE_NAME: return TEXT(old ? "AMD Radeon RX 6600 (navi23)" : "gfx1032");
    case CL_DEVICE_VENDOR: return TEXT(old ? "AMD" : "Advanced Micro Devices, Inc.");
    case CL_DEVICE_VERSION: return TEXT(old ? "OpenCL 1.1 Mesa 22.3.6" : "OpenCL 2.0 ");
    case CL_DEVICE_EXTENSIONS: return TEXT(old ? "" : "cl_khr_device_uuid cl_khr_pci_bus_info cl_amd_device_attribute_query");
    case CL_DEVICE_TYPE: return VALUES(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE: return VALUES(cl_bool, CL_TRUE);
    // So that Clover would rank first by its kind.
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return VALUES(cl_bool, !old);
    case CL_DEVICE_BOARD_NAME_AMD: return TEXT("AMD Radeon RX 6600");
    case CL_DEVICE_UUID_KHR: return VALUES(cl_uchar, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 255);
    case CL_DEVICE_PCI_BUS_INFO_KHR: return VALUES(cl_device_pci_bus_info_khr, {1, 2, 3, 4});
    case CL_DEVICE_TOPOLOGY_AMD: return VALUES(cl_uchar, 1, [21] = 2, 3, 4);
    default: return CL_INVALID_VALUE;
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *error)
{
    *error = (char *)devices[0] == &clover ? CL_DEVICE_NOT_AVAILABLE : CL_OUT_OF_RESOURCES;
    return NULL;
}
