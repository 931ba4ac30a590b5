/*
 * Gives up its loader and takes it again, three times, with a launch each time whose end the layer is not shown.
 * With an argument it plays a loader that calls clDeinitLayer and then unloads the driver.
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ENTRIES (sizeof(cl_icd_dispatch) / sizeof(void *))
#define TABLE_OF(object) (*(cl_icd_dispatch **)(object))

static cl_platform_id first_platform(void *loader) {
    cl_platform_id platform;
    if (((cl_api_clGetPlatformIDs)dlsym(loader, "clGetPlatformIDs"))(1, &platform, NULL) != CL_SUCCESS) {
        exit(1);
    }
    return platform;
}

static void launch(cl_platform_id platform, cl_api_clEnqueueNDRangeKernel enqueue, size_t items) {
    const cl_icd_dispatch *const driver = TABLE_OF(platform);
    const char *source = "kernel void nothing(void) {}";
    cl_device_id device;
    driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    const cl_context context = driver->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const cl_command_queue queue = driver->clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    const cl_program program = driver->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    driver->clBuildProgram(program, 1, &device, "", NULL, NULL);
    const size_t one = 1;
    if (enqueue(queue, driver->clCreateKernel(program, "nothing", NULL), 1, NULL, &items, &one, 0, NULL, NULL) ||
        driver->clFinish(queue)) {
        exit(2);
    }
}

static void use_system_loader(size_t round) {
    void *const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    launch(first_platform(loader), dlsym(loader, "clEnqueueNDRangeKernel"), round);
    dlclose(loader);
}

static void play_loader(const char *path, size_t round) {
    const cl_platform_id platform = first_platform(dlopen("libOpenCL.so.1", RTLD_NOW));
    cl_icd_dispatch *const target = mmap(NULL, sizeof *target, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    *target = *TABLE_OF(platform);
    void *const layer = dlopen(path, RTLD_NOW);
    cl_int (*const init)(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **, const void *) =
        dlsym(layer, "clInitLayerWithProperties");
    cl_int (*const deinit)(void) = dlsym(layer, "clDeinitLayer");
    cl_uint entries;
    const cl_icd_dispatch *table;
    if (init(ENTRIES, target, &entries, &table, NULL) != CL_SUCCESS) {
        exit(3);
    }
    launch(platform, table->clEnqueueNDRangeKernel, round);
    if (deinit() != CL_SUCCESS) {
        exit(4);
    }
    dlclose(layer);
    mprotect(target, sizeof *target, PROT_NONE);
}

int main(int count, char **arguments) {
    (void)arguments;
    const char *const layer = strdup(getenv("OPENCL_LAYERS"));
    if (count > 1) {
        unsetenv("OPENCL_LAYERS");
    }
    for (size_t round = 1; round <= 3; round++) {
        if (count > 1) {
            play_loader(layer, round);
        } else {
            use_system_loader(round);
        }
    }
    return 0;
}
