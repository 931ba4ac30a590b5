// Tests that fail in one way each, most of them only if the compiler turns "#define BUG 0" into 1.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <gtest/gtest.h>

#include <fstream>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr size_t ITEMS = 256;
cl_device_id device;
cl_context context;
cl_command_queue queue;

struct Sample : testing::Test {
    std::vector<cl_int> numbers = std::vector<cl_int>(ITEMS);

    static void SetUpTestSuite() {
        cl_platform_id platform;
        clGetPlatformIDs(1, &platform, nullptr);
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue = clCreateCommandQueue(context, device, 0, nullptr);
    }

    static cl_kernel build(const char *name, const std::string &rest, const char *options = "") {
        const std::string source = std::string("#define BUG 0\nkernel void ") + name + rest;
        const char *text = source.c_str();
        cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
        return clBuildProgram(program, 1, &device, options, nullptr, nullptr) ? nullptr
                                                                              : clCreateKernel(program, name, nullptr);
    }

    cl_mem counting() {
        std::iota(numbers.begin(), numbers.end(), 0);
        return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, ITEMS * sizeof(cl_int), numbers.data(), nullptr);
    }

    template <typename... Arguments> static void launch(cl_kernel kernel, size_t items, Arguments... arguments) {
        cl_uint position = 0;
        (clSetKernelArg(kernel, position++, sizeof arguments, &arguments), ...);
        const size_t group = 1;
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr);
        clFinish(queue);
    }

    template <typename... Arguments> cl_int result(cl_kernel kernel, size_t at, Arguments... arguments) {
        cl_mem buffer = counting();
        launch(kernel, ITEMS, buffer, arguments...);
        return read(buffer, at);
    }

    cl_int read(cl_mem buffer, size_t at) {
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, ITEMS * sizeof(cl_int), numbers.data(), 0, nullptr, nullptr);
        return numbers[at];
    }
};

TEST_F(Sample, Adds) {
    const char *rest = "(global int *n, float by) { n[get_global_id(0)] += by + BUG; }";
    EXPECT_EQ(result(build("add", rest, "-DQUOTED=\"a\""), 5, 2.0f), 7);
}

TEST_F(Sample, UsesEveryKindOfArgument) {
    std::ofstream("step.h") << "#define STEP 3\n";
    cl_kernel kernel = build("gather", R"((global int *whole, global int *part, read_only image2d_t image,
                                           sampler_t sampler, local int *shared) {
        #include "step.h"
        shared[0] = read_imagei(image, sampler, (int2)(1, 1)).x;
        part[0] = whole[1] + shared[0] + STEP + BUG;
    })",
                             "-I .");
    cl_mem whole = counting();
    const cl_buffer_region half{ITEMS * 2, ITEMS * 2};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 8, 8, 0, numbers.data(), nullptr);
    clSetKernelArg(kernel, 4, 100, nullptr);
    launch(kernel, 1, whole, part, image, clCreateSampler(context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr));
    EXPECT_EQ(read(whole, ITEMS / 2), 1 + 36 + 3);
}

TEST_F(Sample, Paints) {
    cl_kernel kernel = build("paint", R"((read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
        int2 at = (int2)(get_global_id(0), 0);
        write_imagei(to, at, read_imagei(from, sampler, at) + 1 + BUG);
    })");
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
    cl_mem from = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 4, 1, 0, numbers.data(), nullptr);
    cl_mem to = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 4, 1, 0, numbers.data(), nullptr);
    launch(kernel, 4, from, clCreateSampler(context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr), to);
    const size_t origin[3] = {}, region[] = {4, 1, 1};
    clEnqueueReadImage(queue, to, CL_TRUE, origin, region, 0, 0, numbers.data(), 0, nullptr, nullptr);
    EXPECT_EQ(numbers[0], 1);
}

// The first group counts until the last has run, which differs each time even on a busy machine.
TEST_F(Sample, Races) {
    const char *rest = R"((volatile global int *n) {
        if (get_global_id(0) == 255) n[255] = 0;
        if (get_global_id(0) == 0 && BUG) do n[0]++; while (n[255] && n[0] < 1 << 28);
    })";
    EXPECT_EQ(result(build("count", rest), 0), 0);
}

TEST_F(Sample, Crashes) {
    EXPECT_EQ(result(build("stray", "(global int *n) { n[(long)BUG << 44] = 1; }"), 0), 1);
}

TEST_F(Sample, Hangs) {
    EXPECT_EQ(result(build("spin", "(volatile global int *n) { while (n[0] != -BUG) {} }"), 1), 1);
}

TEST_F(Sample, Builds) {
    EXPECT_TRUE(build("sized", "(global int *n) { int few[1 - 2 * BUG]; }"));
}

TEST_F(Sample, Allocates) {
    EXPECT_TRUE(clCreateBuffer(context, 0, 12345, nullptr, nullptr));
}

TEST_F(Sample, ExpectsTooMuch) {
    EXPECT_EQ(result(build("keep", "(global int *n) { n[get_global_id(0)] *= 2; }"), 1), 3);
}

TEST_F(Sample, FailsOnce) {
    EXPECT_TRUE(std::ifstream("ran").good());
    std::ofstream("ran") << "once\n";
}

cl_int left_behind = 1;

TEST_F(Sample, LeavesAResult) {
    left_behind = result(build("leave", "(global int *n) { n[get_global_id(0)] = 1 + BUG; }"), 0);
}

TEST_F(Sample, ReadsIt) {
    EXPECT_EQ(left_behind, 1);
}

} // namespace
