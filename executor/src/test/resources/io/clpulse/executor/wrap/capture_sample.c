/* Makes the calls that the capture layer has to follow. Each argument names a scene. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))
#define SET(kernel, position, value) CHECK(!clSetKernelArg(kernel, position, sizeof(value), &(value)))

static const char *SOURCE =
    "kernel void add(global int *out, global const int *in, int step, local int *scratch, global int *spare) {\n"
    "    size_t i = get_global_id(0);\n"
    "    while (step == -1) ((volatile global int *)out)[i]++;\n"
    "    out[i] = in[i] + step;\n"
    "}\n"
    "kernel void peek(global uint *out, read_only image2d_t a, sampler_t s, read_only image1d_buffer_t b,\n"
    "                 read_only image1d_array_t c, read_only image3d_t d) {\n"
    "    *out = read_imageui(a, s, (int2)(1, 1)).x;\n"
    "}\n";

static const size_t ONE = 1;
static const size_t TWO = 2;
static char *self;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static cl_program from(const char *source) {
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static cl_mem pair(cl_mem_flags flags, int first) {
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, 2 * sizeof first, (int[]){first, first + 1}, NULL);
}

static cl_kernel adder(cl_program owner, cl_mem out, cl_mem in, int step) {
    const cl_kernel kernel = clCreateKernel(owner, "add", NULL);
    SET(kernel, 0, out);
    SET(kernel, 1, in);
    SET(kernel, 2, step);
    CHECK(!clSetKernelArg(kernel, 3, 8, NULL) && !clSetKernelArg(kernel, 4, sizeof out, NULL));
    return kernel;
}

static cl_int launch_after(cl_command_queue on, cl_kernel kernel, const cl_event *after, cl_event *event) {
    return clEnqueueNDRangeKernel(on, kernel, 1, NULL, &TWO, &ONE, after != NULL, after, event);
}

static void launch(cl_kernel kernel) {
    CHECK(!launch_after(queue, kernel, NULL, NULL) && !clFinish(queue));
}

static int first_of(cl_mem buffer) {
    int first;
    CHECK(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
    return first;
}

static void plain(void) {
    const cl_kernel kernel = adder(program, pair(0, 0), pair(CL_MEM_READ_ONLY, 10), 5);
    CHECK(!clEnqueueNDRangeKernel(queue, kernel, 1, &ONE, &ONE, &ONE, 0, NULL, NULL) && !clFinish(queue));
}

static void flags(void) {
    static int host[] = {20, 21};
    const cl_mem in = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
    const cl_kernel original = adder(program, pair(CL_MEM_HOST_NO_ACCESS, 0), in, 5);
    const cl_kernel clone = clCloneKernel(original, NULL);
    const int other = 6;
    SET(original, 2, other);
    /* PoCL does not clone these two properly. */
    CHECK(!clSetKernelArg(clone, 3, 8, NULL) && !clSetKernelArg(clone, 4, sizeof in, NULL));
    launch(clone);
}

static void parts_of(size_t size) {
    int *const zeros = calloc(size, 1);
    zeros[1024] = 7;
    const cl_mem whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, zeros, NULL);
    const cl_buffer_region regions[] = {{8192, 8}, {4096, 8}};
    launch(adder(program, clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &regions[0], NULL),
                 clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &regions[1], NULL), 1));
    free(zeros);
}

static void parts(void) {
    parts_of(16384);
    parts_of(8 << 20);
}

static cl_mem image(cl_mem_flags flags, cl_image_desc shape) {
    static int pixels[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    return clCreateImage(context, flags, &format, &shape, shape.buffer ? NULL : pixels, NULL);
}

static void images(void) {
    const cl_kernel kernel = clCreateKernel(program, "peek", NULL);
    const cl_mem out = pair(0, 30);
    const cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    const cl_mem_flags copy = CL_MEM_COPY_HOST_PTR;
    const cl_mem all[] = {
        image(copy, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, 2, .image_row_pitch = 12}),
        image(0, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = out}),
        image(copy, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, .image_array_size = 3}),
        image(copy | CL_MEM_HOST_NO_ACCESS, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 2, 2, .image_depth = 2})};
    SET(kernel, 0, out);
    SET(kernel, 1, all[0]);
    SET(kernel, 2, sampler);
    for (int i = 1; i < 4; i++) {
        SET(kernel, i + 2, all[i]);
    }
    launch(kernel);
}

static void svm(void) {
    for (int round = 0; round < 3; round++) {
        int *const numbers = clSVMAlloc(context, round == 1 ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0, 16, 0);
        const int values[] = {1, 2, 3, 4};
        CHECK(!clEnqueueSVMMemcpy(queue, CL_TRUE, numbers, values, sizeof values, 0, NULL, NULL));
        CHECK(round < 2 || !clEnqueueSVMMemcpy(queue, CL_TRUE, numbers, &numbers, sizeof numbers, 0, NULL, NULL));
        const cl_kernel kernel = adder(program, NULL, NULL, 10);
        CHECK(!clSetKernelArgSVMPointer(kernel, 0, numbers + 2) && !clSetKernelArgSVMPointer(kernel, 1, numbers));
        launch(kernel);
        clSVMFree(context, numbers);
    }
}

static void *count_up(void *counter) {
    const cl_kernel kernel = adder(program, counter, counter, 1);
    for (int i = 0; i < 25; i++) {
        CHECK(!launch_after(queue, kernel, NULL, NULL));
    }
    return NULL;
}

static void threads(void) {
    const cl_mem counter = pair(0, 0);
    pthread_t other;
    CHECK(!pthread_create(&other, NULL, count_up, counter));
    count_up(counter);
    pthread_join(other, NULL);
    CHECK(first_of(counter) == 50);
}

static void queues(void) {
    const cl_command_queue loose = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    const cl_mem buffer = pair(0, 0);
    const int pattern = 40;
    cl_event filled;
    CHECK(!clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0, 8, 0, NULL, &filled));
    CHECK(!launch_after(loose, adder(program, buffer, buffer, 1), &filled, NULL) && !clFinish(loose));
}

static void gate(void) {
    const cl_mem counter = pair(0, 0);
    const cl_kernel kernel = adder(program, counter, counter, 1);
    const cl_event open = clCreateUserEvent(context, NULL);
    CHECK(!launch_after(queue, kernel, &open, NULL) && !launch_after(queue, kernel, NULL, NULL));
    CHECK(!clSetUserEventStatus(open, CL_COMPLETE));
    launch(kernel);
    CHECK(first_of(counter) == 3);
}

static sem_t called;

static void CL_CALLBACK launch_again(cl_event event, cl_int status, void *kernel) {
    CHECK(event && !status && !launch_after(queue, kernel, NULL, NULL));
    sem_post(&called);
}

static void callback(void) {
    const cl_mem counter = pair(0, 0);
    const cl_kernel kernel = adder(program, counter, counter, 1);
    cl_event done;
    sem_init(&called, 0, 0);
    CHECK(!launch_after(queue, kernel, NULL, &done) && !clSetEventCallback(done, CL_COMPLETE, launch_again, kernel));
    sem_wait(&called);
    CHECK(first_of(counter) == 2);
}

static void binary(void) {
    size_t size;
    CHECK(!clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *bytes = malloc(size);
    CHECK(!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    const cl_program cached = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, NULL);
    CHECK(!clBuildProgram(cached, 0, NULL, NULL, NULL, NULL));
    launch(adder(cached, pair(0, 0), pair(0, 0), 1));
}

static void linked(void) {
    const cl_program header = from("#define GIVEN 1\n");
    const char *name = "given.h";
    const cl_program part = from("#include \"given.h\"\n#include \"deep/outer.h\"\n"
                                 "kernel void set(global int *out) { *out = GIVEN + INNER; }\n");
    CHECK(!clCompileProgram(part, 0, NULL, "-I headers", 1, &header, &name, NULL, NULL));
    const cl_kernel kernel =
        clCreateKernel(clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL), "set", NULL);
    const cl_mem out = pair(0, 0);
    SET(kernel, 0, out);
    CHECK(!clEnqueueTask(queue, kernel, 0, NULL, NULL) && !clFinish(queue));
}

static void errors(void) {
    const cl_kernel kernel = adder(program, pair(0, 0), pair(0, 0), 1);
    const char byte = 7;
    const size_t three = 3;
    CHECK(clBuildProgram(from("kernel void broken() { missing(); }"), 0, NULL, "-D A=1+1", NULL, NULL));
    CHECK(!clCreateKernel(program, "absent", NULL) && clSetKernelArg(kernel, 2, 1, &byte));
    CHECK(!clCreateBuffer(context, CL_MEM_READ_ONLY, 0, NULL, NULL));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &three, &TWO, 0, NULL, NULL));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 0, NULL, &TWO, NULL, 0, NULL, NULL));
}

static void child(void) {
    char *command;
    CHECK(asprintf(&command, "'%s' plain", self) > 0 && system(command) == 0);
}

static void hang(void) {
    launch(adder(program, pair(0, 0), pair(0, 0), -1));
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*play)(void);
    } SCENES[] = {{"plain", plain},   {"flags", flags},     {"parts", parts},       {"images", images}, {"svm", svm},
                  {"queues", queues}, {"threads", threads}, {"callback", callback}, {"gate", gate},     {"hang", hang},
                  {"binary", binary}, {"linked", linked},   {"errors", errors},     {"child", child}};
    self = arguments[0];
    cl_platform_id platforms[8];
    cl_uint platform_count = 0;
    CHECK(!clGetPlatformIDs(8, platforms, &platform_count));
    for (cl_uint i = 0; i < platform_count && i < 8; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        CHECK(!strstr(name, "Portable") || !clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    }
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = from(SOURCE);
    CHECK(!clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
    for (int i = 1; i < count; i++) {
        for (size_t scene = 0; scene < sizeof SCENES / sizeof *SCENES; scene++) {
            if (strcmp(arguments[i], SCENES[scene].name) == 0) {
                SCENES[scene].play();
            }
        }
    }
    return 0;
}
