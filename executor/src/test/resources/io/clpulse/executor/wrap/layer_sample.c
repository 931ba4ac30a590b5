/* Uses OpenCL in the way that its argument names, and exits with 0 if it saw what it would see untraced. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"

#define EXTENSION(name) clGetExtensionFunctionAddressForPlatform(platform, name)

static void *launch_many(void *number) {
    const size_t items = (size_t)number;
    const cl_command_queue own = items % 2 ? queue : clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    const cl_kernel kernel = kernel_named("fill");
    for (int i = 1; i <= 2000; i++) {
        enqueue(own, kernel, items, NULL);
        if (i % 100 == 0) {
            REQUIRE(clFinish(own) == CL_SUCCESS);
        }
    }
    return NULL;
}

static void threads(void) {
    pthread_t all[4];
    for (size_t i = 0; i < 4; i++) {
        pthread_create(&all[i], NULL, launch_many, (void *)(i + 1));
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(all[i], NULL);
    }
}

static void children(const char *self) {
    run("fill", 1);
    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            if (i > 0) {
                execl(self, self, "one", NULL);
            }
            exit(i);
        }
    }
    for (int status; wait(&status) > 0;) {
        REQUIRE(status == 0);
    }
    run("fill", 2);
}

static void transfers(void) {
    cl_int host[ITEMS] = {0};
    const cl_int seven = 7;
    const cl_mem copy = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof host, NULL, NULL);
    REQUIRE(!clEnqueueWriteBuffer(queue, numbers, CL_FALSE, 0, 400, host, 0, NULL, NULL));
    REQUIRE(!clEnqueueFillBuffer(queue, numbers, &seven, sizeof seven, 0, 40, 0, NULL, NULL));
    REQUIRE(!clEnqueueCopyBuffer(queue, numbers, copy, 0, 0, 80, 0, NULL, NULL));
    cl_int *mapped = clEnqueueMapBuffer(queue, copy, CL_TRUE, CL_MAP_READ, 0, 44, 0, NULL, NULL, NULL);
    REQUIRE(mapped[9] == 7 && mapped[10] == 0);
    REQUIRE(!clEnqueueUnmapMemObject(queue, copy, mapped, 0, NULL, NULL));
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
    const cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, NULL);
    const size_t origin[3] = {0}, region[3] = {4, 2, 1};
    REQUIRE(!clEnqueueCopyBufferToImage(queue, copy, image, 0, origin, region, 0, NULL, NULL));
    REQUIRE(!clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL));
    REQUIRE(host[7] == 7);
}

static void rejected(void) {
    const size_t items[2] = {8, 6}, group[2] = {1 << 20, 2};
    REQUIRE(clEnqueueNDRangeKernel(queue, kernel_named("fill"), 2, NULL, items, group, 0, NULL, NULL) < 0);
    REQUIRE(clEnqueueNDRangeKernel(queue, clCreateKernel(program, "spin", NULL), 1, NULL, items, NULL, 0, NULL, NULL) ==
            CL_INVALID_KERNEL_ARGS);
}

static void unchanged(void) {
    cl_command_queue_properties flags;
    REQUIRE(!clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL) && flags == 0);
    const cl_command_queue bare = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    size_t size;
    REQUIRE(!clGetCommandQueueInfo(bare, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size) && size == 0);
    const cl_command_queue profiled = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_event plain, timed;
    cl_ulong end;
    enqueue(queue, kernel_named("fill"), 1, &plain);
    enqueue(profiled, kernel_named("fill"), 2, &timed);
    REQUIRE(!clWaitForEvents(1, &plain) && !clWaitForEvents(1, &timed));
    REQUIRE(clGetEventProfilingInfo(plain, CL_PROFILING_COMMAND_END, 8, &end, NULL) == CL_PROFILING_INFO_NOT_AVAILABLE);
    REQUIRE(!clGetEventProfilingInfo(timed, CL_PROFILING_COMMAND_END, 8, &end, NULL));
    printf("end %lu\n", (unsigned long)end);
    const cl_event gate = clCreateUserEvent(context, NULL);
    cl_event held;
    cl_uint references;
    const size_t one = 1;
    REQUIRE(!clEnqueueNDRangeKernel(queue, kernel_named("fill"), 1, NULL, &one, &one, 1, &gate, &held));
    REQUIRE(!clGetEventInfo(held, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL));
    printf("references %u\n", references);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
}

/* One queue is held up for good, while another finishes its work. */
static void killed(void) {
    const cl_event gate = clCreateUserEvent(context, NULL);
    const size_t one = 1;
    const cl_command_queue held = clCreateCommandQueue(context, device, 0, NULL);
    REQUIRE(!clEnqueueNDRangeKernel(held, kernel_named("spin"), 1, NULL, &one, &one, 1, &gate, NULL));
    run("fill", 2);
    raise(SIGKILL);
}

/* More records than the ring holds, as fast as they can be made. */
static void flood(void) {
    const size_t one = 1;
    const cl_kernel kernel = kernel_named("fill");
    for (int i = 0; i < 400000; i++) {
        clEnqueueNDRangeKernel(queue, kernel, 0, NULL, &one, NULL, 0, NULL, NULL);
    }
}

/* The types are spelt out, because headers differ in this extension. */
static void command_buffer(void) {
    cl_platform_id platform;
    REQUIRE(!clGetPlatformIDs(1, &platform, NULL));
    void *(*const create)(cl_uint, const cl_command_queue *, const void *, cl_int *) =
        EXTENSION("clCreateCommandBufferKHR");
    cl_int (*const add)(void *, void *, void *, cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *,
                        cl_uint, const void *, void *, void *) = EXTENSION("clCommandNDRangeKernelKHR");
    cl_int (*const finalize)(void *) = EXTENSION("clFinalizeCommandBufferKHR");
    cl_int (*const retain)(void *) = EXTENSION("clRetainCommandBufferKHR");
    cl_int (*const release)(void *) = EXTENSION("clReleaseCommandBufferKHR");
    cl_int (*const submit)(cl_uint, void *, void *, cl_uint, const cl_event *, cl_event *) =
        EXTENSION("clEnqueueCommandBufferKHR");
    REQUIRE(create);
    void *const buffer = create(1, &queue, NULL, NULL);
    const size_t one = 1;
    for (size_t items = 2; items <= 3; items++) {
        REQUIRE(!add(buffer, NULL, NULL, kernel_named("fill"), 1, NULL, &items, &one, 0, NULL, NULL, NULL));
    }
    REQUIRE(!finalize(buffer) && !retain(buffer) && !release(buffer));
    REQUIRE(!submit(0, NULL, buffer, 0, NULL, NULL) && !clFinish(queue));
    REQUIRE(!release(buffer));
    void *const fatal = create(1, &queue, NULL, NULL);
    REQUIRE(!add(fatal, NULL, NULL, kernel_named("stray"), 1, NULL, &one, &one, 0, NULL, NULL, NULL));
    REQUIRE(!finalize(fatal) && !submit(0, NULL, fatal, 0, NULL, NULL));
    clFinish(queue);
}

static void late(void) {
    run("fill", 2);
}

/* Leaves nothing for LeakSanitizer, and sleeps so that the layer's own thread is the one to see the kernel end. */
static void tidy(void) {
    const cl_kernel kernel = kernel_named("fill");
    enqueue(queue, kernel, 1, NULL);
    REQUIRE(!clFlush(queue));
    usleep(100000);
    REQUIRE(!clFinish(queue));
    clReleaseKernel(kernel);
    clReleaseMemObject(numbers);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int count, char **arguments) {
    const char *way = arguments[count - 1];
    open_device();
    if (!strcmp(way, "late")) {
        /* Before the first launch, so that it runs after the layer's own exit handler. */
        atexit(late);
    }
    if (!strcmp(way, "threads")) {
        threads();
    } else if (!strcmp(way, "children")) {
        children(arguments[0]);
    } else if (!strcmp(way, "transfers")) {
        transfers();
    } else if (!strcmp(way, "rejected")) {
        rejected();
    } else if (!strcmp(way, "unchanged")) {
        unchanged();
    } else if (!strcmp(way, "killed")) {
        killed();
    } else if (!strcmp(way, "command-buffer")) {
        command_buffer();
    } else if (!strcmp(way, "tidy")) {
        tidy();
    } else if (!strcmp(way, "flood")) {
        flood();
    } else {
        run("fill", 9);
    }
    return 0;
}
