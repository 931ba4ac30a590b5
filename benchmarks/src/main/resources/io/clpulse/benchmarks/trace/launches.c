/*
 * Usage: launches plain|profile BATCH COUNT. Launches a tiny kernel on the first device, waiting after each batch,
 * and prints the mean nanoseconds per launch, the number of launches and the device.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WARM_UP_LAUNCHES 10000

static cl_command_queue queue;
static cl_kernel kernel;
static cl_event *events;
static long launches;

static void check(cl_int result) {
    if (result != CL_SUCCESS) {
        printf("OpenCL error %d\n", result);
        exit(1);
    }
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static void launch_batch(bool profile, int batch) {
    const size_t items = 64;
    for (int i = 0; i < batch; i++) {
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, profile ? &events[i] : NULL));
    }
    check(clFinish(queue));
    for (int i = 0; profile && i < batch; i++) {
        for (cl_profiling_info stamp = CL_PROFILING_COMMAND_QUEUED; stamp <= CL_PROFILING_COMMAND_END; stamp++) {
            cl_ulong time_ns;
            check(clGetEventProfilingInfo(events[i], stamp, sizeof time_ns, &time_ns, NULL));
        }
        check(clReleaseEvent(events[i]));
    }
    launches += batch;
}

static double mean_ns(bool profile, int batch, long count) {
    const long before = launches;
    const double start_ns = now_ns();
    do {
        launch_batch(profile, batch);
    } while (launches - before < count);
    return (now_ns() - start_ns) / (launches - before);
}

int main(int count, char **arguments) {
    if (count != 4) {
        return 2;
    }
    const bool profile = strcmp(arguments[1], "profile") == 0;
    const int batch = atoi(arguments[2]);
    const long measured = atol(arguments[3]);
    const char *source = "kernel void count(global int *counts) { counts[get_global_id(0)]++; }";
    cl_platform_id platform;
    cl_device_id device;
    cl_int result;
    char name[256];
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    const cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &result);
    check(result);
    queue = clCreateCommandQueue(context, device, profile ? CL_QUEUE_PROFILING_ENABLE : 0, &result);
    check(result);
    const cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    kernel = clCreateKernel(program, "count", NULL);
    const cl_mem counts = clCreateBuffer(context, CL_MEM_READ_WRITE, 64 * sizeof(cl_int), NULL, NULL);
    check(clSetKernelArg(kernel, 0, sizeof counts, &counts));
    events = calloc(batch, sizeof *events);
    mean_ns(profile, batch, WARM_UP_LAUNCHES);
    const double measured_ns = mean_ns(profile, batch, measured);
    printf("%.0f\t%ld\t%s\n", measured_ns, launches, name);
    return 0;
}
