/* What the sample programs share: the first device, and kernels that work, crash and hang. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                                             \
    if (!(condition)) {                                                                                                \
        printf("line %d: %s is false\n", __LINE__, #condition);                                                        \
        exit(1);                                                                                                       \
    }
#define ITEMS 4096

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_mem numbers;

static void open_device(void) {
    const char *source = "kernel void fill(global int *numbers) { numbers[get_global_id(0)] = 1; }"
                         "kernel void stray(global int *numbers) { numbers[1L << 44] = 1; }"
                         "kernel void spin(volatile global int *numbers) { while (numbers[0] != -7) {} }";
    cl_platform_id platform;
    REQUIRE(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    REQUIRE(clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS);
    numbers = clCreateBuffer(context, CL_MEM_READ_WRITE, ITEMS * sizeof(cl_int), NULL, NULL);
}

static cl_kernel kernel_named(const char *name) {
    const cl_kernel kernel = clCreateKernel(program, name, NULL);
    REQUIRE(clSetKernelArg(kernel, 0, sizeof numbers, &numbers) == CL_SUCCESS);
    return kernel;
}

/* Tests tell their launches apart by the number of items. */
static void enqueue(cl_command_queue into, cl_kernel kernel, size_t items, cl_event *event) {
    const size_t group = 1;
    REQUIRE(clEnqueueNDRangeKernel(into, kernel, 1, NULL, &items, &group, 0, NULL, event) == CL_SUCCESS);
}

static void run(const char *name, size_t items) {
    const cl_kernel kernel = kernel_named(name);
    enqueue(queue, kernel, items, NULL);
    REQUIRE(clFinish(queue) == CL_SUCCESS);
    clReleaseKernel(kernel);
}
