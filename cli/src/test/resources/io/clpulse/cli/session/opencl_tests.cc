// Runs the kernels of kernels.cl in the working folder, each of which should turn 21 into 42.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <string>

static void expect_doubling(const char *name) {
    std::ifstream file("kernels.cl");
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const char *source = text.c_str();
    cl_platform_id platform;
    cl_device_id device;
    ASSERT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
    ASSERT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    ASSERT_EQ(clBuildProgram(program, 1, &device, "", nullptr, nullptr), CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, name, nullptr);
    cl_int value = 21;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, nullptr);
    ASSERT_EQ(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), CL_SUCCESS);
    const size_t one = 1;
    ASSERT_EQ(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr), CL_SUCCESS);
    ASSERT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr), CL_SUCCESS);
    EXPECT_EQ(value, 42) << name;
}

TEST(Doubling, ByAdding) {
    expect_doubling("by_adding");
}
TEST(Doubling, ByShifting) {
    expect_doubling("by_shifting");
}
TEST(Doubling, ByMultiplying) {
    expect_doubling("by_multiplying");
}
