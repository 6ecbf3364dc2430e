// The C side of the benchmarks: baseline DEVICE_NAME
//
// It reads "launch COUNT", "transfer BYTES" or "upload BYTES" lines and answers each with the seconds taken, so that
// a PHP script can take turns with it. A wrong result ends it.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ITEMS = 64, MOST = 16 };

static const char *SAXPY = "kernel void saxpy(float a, global const float *x, global float *y)"
                           "{ size_t i = get_global_id(0); y[i] += a * x[i]; }";
static cl_context context;
static cl_command_queue queue;

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "baseline: failed: %s\n", #condition), exit(1)))
#define OK(call) REQUIRE((call) == CL_SUCCESS)

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static cl_device_id find_device(const char *wanted) {
    cl_platform_id platforms[MOST];
    cl_uint platform_count;
    OK(clGetPlatformIDs(MOST, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint count;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count) != CL_SUCCESS) continue;
        for (cl_uint d = 0; d < count && d < MOST; d++) {
            char name[1024];
            OK(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL));
            if (strstr(name, wanted)) return devices[d];
        }
    }
    return NULL;
}

static double launch(size_t count) {
    static cl_kernel kernel;
    static cl_mem x, y;
    float values[ITEMS], sum = 0;
    const size_t items = ITEMS;
    for (int i = 0; i < ITEMS; i++) values[i] = 1;
    if (!kernel) {
        cl_program program = clCreateProgramWithSource(context, 1, &SAXPY, NULL, NULL);
        OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
        REQUIRE(kernel = clCreateKernel(program, "saxpy", NULL));
        REQUIRE(x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL));
        REQUIRE(y = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL));
    }
    OK(clEnqueueWriteBuffer(queue, y, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));

    double start = now();
    for (size_t i = 0; i < count; i++) {
        float a = i;
        OK(clSetKernelArg(kernel, 0, sizeof a, &a));
        OK(clSetKernelArg(kernel, 1, sizeof x, &x));
        OK(clSetKernelArg(kernel, 2, sizeof y, &y));
        OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
        sum += a;
    }
    OK(clFinish(queue));
    double seconds = now() - start;

    OK(clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    REQUIRE(values[ITEMS - 1] == 1 + sum);
    return seconds;
}

// The read goes into fresh memory, as a new PHP string is. Every call has the same size.
static double transfer(size_t size) {
    static cl_mem buffer;
    static char *data;
    if (!buffer) {
        REQUIRE(buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL));
        REQUIRE(data = malloc(size));
        for (size_t i = 0; i < size; i++) data[i] = i % 251;
    }
    data[0]++;

    double start = now();
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    char *back = malloc(size);
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, back, 0, NULL, NULL));
    double seconds = now() - start;

    REQUIRE(memcmp(data, back, size) == 0);
    free(back);
    return seconds;
}

// A write from pageable memory. Every call has the same size.
static double upload(size_t size) {
    static cl_mem buffer;
    static char *data;
    if (!buffer) {
        REQUIRE(buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL));
        REQUIRE(data = malloc(size));
        for (size_t i = 0; i < size; i++) data[i] = i % 251;
    }
    double start = now();
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    OK(clFinish(queue));
    return now() - start;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    cl_device_id device = find_device(argv[1]);
    REQUIRE(device);
    REQUIRE(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    REQUIRE(queue = clCreateCommandQueue(context, device, 0, NULL));
    char work[16];
    size_t amount;
    while (scanf("%15s %zu", work, &amount) == 2) {
        double (*run)(size_t) = strcmp(work, "launch") == 0 ? launch : strcmp(work, "upload") == 0 ? upload : transfer;
        printf("%.9f\n", run(amount));
        fflush(stdout);
    }
    return 0;
}
