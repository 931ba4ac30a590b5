/* Builds, fails or dies in the way that its argument names. */
#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"

static atomic_int called_back;
static sigjmp_buf recovery;

static cl_program from(const char *source) {
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static void launch(cl_kernel kernel, size_t items) {
    REQUIRE(!clSetKernelArg(kernel, 0, sizeof numbers, &numbers));
    enqueue(queue, kernel, items, NULL);
    REQUIRE(!clFinish(queue));
}

static void CL_CALLBACK note(cl_program built, void *data) {
    REQUIRE(built && data == &called_back);
    called_back++;
}

static void await_callbacks(int count) {
    while (called_back < count) {
        sched_yield();
    }
}

static void from_binary(void) {
    size_t size;
    REQUIRE(!clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    REQUIRE(!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    const cl_program cached = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    REQUIRE(!clBuildProgram(cached, 0, NULL, NULL, NULL, NULL));
    launch(clCreateKernel(cached, "fill", NULL), 5);
}

static void builds(void) {
    const char *pieces[] = {"kernel void set(global int *n) not this", "{ *n = N; }"};
    const cl_program twice = clCreateProgramWithSource(context, 2, pieces, (size_t[]){31, 0}, NULL);
    cl_kernel kernel;
    REQUIRE(!clBuildProgram(twice, 0, NULL, "-DN=1", NULL, NULL) && !clCreateKernelsInProgram(twice, 1, &kernel, NULL));
    launch(kernel, 1);
    REQUIRE(!clReleaseKernel(kernel));
    for (cl_int result = CL_INVALID_OPERATION; result == CL_INVALID_OPERATION; sched_yield()) {
        result = clBuildProgram(twice, 0, NULL, "-DN=2", NULL, NULL);
    }
    kernel = clCreateKernel(twice, "set", NULL);
    REQUIRE(!clReleaseProgram(twice));
    launch(kernel, 2);
    launch(clCloneKernel(kernel, NULL), 3);

    const cl_program parts[] = {from("int two(void) { return 2; }"),
                                from("int two(void); kernel void both(global int *n) { *n = two(); }")};
    REQUIRE(!clCompileProgram(parts[0], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    REQUIRE(!clCompileProgram(parts[1], 0, NULL, NULL, 0, NULL, NULL, note, &called_back));
    await_callbacks(1);
    const cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, parts, note, &called_back, NULL);
    await_callbacks(2);
    launch(clCreateKernel(linked, "both", NULL), 4);
    from_binary();
}

static void failed_builds(void) {
    REQUIRE(clBuildProgram(from("kernel void a() { first_unknown; }"), 0, NULL, NULL, NULL, NULL));
    clBuildProgram(from("kernel void b() { second_unknown; }"), 0, NULL, NULL, note, &called_back);
    await_callbacks(1);
}

static void long_sources(void) {
    const size_t sizes[] = {200000, (16 << 20) + 1};
    for (int i = 0; i < 2; i++) {
        char *const blanks = calloc(sizes[i] + 1, 1);
        REQUIRE(clBuildProgram(from(memset(blanks, ' ', sizes[i])), 0, NULL, "-no-such-option", NULL, NULL));
    }
}

static void errors(void) {
    cl_int error = CL_SUCCESS;
    REQUIRE(!clCreateBuffer(context, 0, 0, NULL, &error) && error == CL_INVALID_BUFFER_SIZE);
    REQUIRE(!clCreateBuffer(context, 0, 0, NULL, NULL));
    REQUIRE(clCreateBuffer(context, 0, 4, NULL, &error) && error == CL_SUCCESS);
    const cl_kernel kernel = kernel_named("fill");
    for (int i = 0; i < 5000; i++) {
        REQUIRE(clSetKernelArg(kernel, 7, sizeof numbers, &numbers) == CL_INVALID_ARG_INDEX);
    }
}

static void write_nowhere(void) {
    *(volatile int *)NULL = 1;
}

static void break_stack(void) {
    void *volatile *const frame = __builtin_frame_address(0);
    frame[0] = frame[1] = (void *)8;
    __builtin_trap();
}

static int keep_lock(struct dl_phdr_info *module, size_t size, void *data) {
    for (called_back = 1;;) {
        pause();
    }
}

static void *hold_the_loaders_lock(void *unused) {
    dl_iterate_phdr(keep_lock, NULL);
    return unused;
}

static void *spin_aside(void *unused) {
    run("spin", 1);
    return unused;
}

static void nap(void) {
    sleep(1000);
    puts("woke up");
}

static void recover(int number) {
    siglongjmp(recovery, number);
}

static void report(int number) {
    puts("own handler");
    signal(number, SIG_DFL);
    raise(number);
}

static void fault_again(int number) {
    raise(number);
}

/* As a kernel's second thread does while the first is in LLVM's handler. */
static void fault_within_a_one_shot_handler(void) {
    sigaction(SIGFPE, &(struct sigaction){.sa_handler = fault_again, .sa_flags = SA_RESETHAND | SA_NODEFER}, NULL);
    clCreateCommandQueue(context, device, 0, NULL);
    raise(SIGFPE);
}

static void hear_of_child(int number) {
    _exit(number);
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
#define WAY(name) (strcmp(arguments[1], name) == 0)
    pthread_t thread;
    if (WAY("recovers") || WAY("reports")) {
        signal(SIGSEGV, WAY("recovers") ? recover : report);
        signal(SIGCHLD, hear_of_child);
        REQUIRE(!clGetPlatformIDs(1, &(cl_platform_id){0}, NULL));
        for (volatile int i = 0; i < 100; i++) {
            if (!sigsetjmp(recovery, 1)) {
                write_nowhere();
            }
        }
        return wait(NULL) != -1;
    }
    open_device();
    if (WAY("builds")) {
        builds();
    } else if (WAY("failed-builds")) {
        failed_builds();
    } else if (WAY("long")) {
        long_sources();
    } else if (WAY("errors")) {
        errors();
    } else if (WAY("segv")) {
        write_nowhere();
    } else if (WAY("twice")) {
        fault_within_a_one_shot_handler();
    } else if (WAY("broken-stack")) {
        break_stack();
    } else if (WAY("locked")) {
        pthread_create(&thread, NULL, hold_the_loaders_lock, NULL);
        await_callbacks(1);
        write_nowhere();
    } else if (WAY("spin-aside")) {
        pthread_create(&thread, NULL, spin_aside, NULL);
        pthread_join(thread, NULL);
    } else if (WAY("nap")) {
        nap();
    }
    return 0;
}
