/* Doubles a number on a device, or on the CPU if anything about OpenCL fails. DOUBLES_TAIL joins the kernel's source.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

static int on_device(cl_int *number) {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        return 0;
    }
    const char *tail = getenv("DOUBLES_TAIL");
    const char *source[] = {"kernel void twice(global int *number) { *number *= 2; ", tail ? tail : " ", "; }"};
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 3, source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, NULL, NULL, NULL)) {
        return 0;
    }
    cl_kernel kernel = clCreateKernel(program, "twice", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof *number, number, NULL);
    size_t one = 1;
    return !clSetKernelArg(kernel, 0, sizeof buffer, &buffer) &&
           !clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) &&
           !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof *number, number, 0, NULL, NULL);
}

int main(void) {
    cl_int number = 21;
    if (!on_device(&number)) {
        number *= 2;
    }
    return number != 42;
}
