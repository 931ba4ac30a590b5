/* The calls that build a program. With a callback, a build may end before its call returns or long after. */
#include <stdlib.h>
#include <string.h>

#include "calls.h"
#include "clock.h"
#include "fatal.h"
#include "output.h"
#include "portable.h"
#include "programs.h"
#include "texts.h"

#define MAX_INPUTS 256
#define MAX_LOG_BYTES (1 << 20)

struct build {
    struct build_begun begun;
    int64_t start_ns;
    /* What the call would return for a program that does not build. */
    cl_int failure;
    bool executable;
    atomic_bool ended;
    program_callback callback;
    void *data;
    /* Of the call and the callback, those that are still to come. */
    atomic_int users;
    struct build *next_refused;
};

/* A driver may or may not call back after it has returned an error, so these can never be freed. */
static _Atomic(struct build *) refused;

/* Returns null or memory to free, with a zero after it. */
static void *ask(cl_program program, cl_device_id device, cl_uint question, size_t *size) {
    *size = 0;
    const cl_int result = device ? driver->clGetProgramBuildInfo(program, device, question, 0, NULL, size)
                                 : driver->clGetProgramInfo(program, question, 0, NULL, size);
    void *const answer = result == CL_SUCCESS && *size > 1 ? calloc(*size + 1, 1) : NULL;
    if (answer && (device ? driver->clGetProgramBuildInfo(program, device, question, *size, answer, NULL)
                          : driver->clGetProgramInfo(program, question, *size, answer, NULL)) == CL_SUCCESS) {
        return answer;
    }
    free(answer);
    *size = 0;
    return NULL;
}

struct outcome {
    cl_build_status status;
    char *log;
};

/* Of the first device on which it failed, or else of the first on which it was built. */
static struct outcome read_outcome(cl_program program) {
    size_t size;
    cl_device_id *const devices = ask(program, NULL, CL_PROGRAM_DEVICES, &size);
    cl_device_id chosen = devices ? *devices : NULL;
    struct outcome outcome = {CL_BUILD_NONE, NULL};
    for (size_t i = 0; i < size / sizeof *devices && outcome.status != CL_BUILD_ERROR; i++) {
        cl_build_status status = CL_BUILD_NONE;
        driver->clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
        if (status == CL_BUILD_ERROR || (status != CL_BUILD_NONE && outcome.status == CL_BUILD_NONE)) {
            outcome.status = status;
            chosen = devices[i];
        }
    }
    free(devices);
    outcome.log = chosen ? ask(program, chosen, CL_PROGRAM_BUILD_LOG, &size) : NULL;
    return outcome;
}

static void record_end(struct build *build, cl_program program, cl_int error, const char *log) {
    if (atomic_exchange(&build->ended, true)) {
        return;
    }
    size_t size;
    char *const kernels =
        program && build->executable && !error ? ask(program, NULL, CL_PROGRAM_KERNEL_NAMES, &size) : NULL;
    const bool has_log = log && log[strspn(log, " \t\r\n")];
    const struct build_ended ended = {build->begun.build, error,
                                      has_log ? text_write(log, strnlen(log, MAX_LOG_BYTES)) : 0};
    ring_write(RECORD_BUILD_ENDED, &ended, sizeof ended, kernels && size < RING_MAX_TEXT ? kernels : "");
    free(kernels);
}

static void let_go(struct build *build) {
    sanitizer_release(build);
    if (atomic_fetch_sub(&build->users, 1) == 1) {
        sanitizer_acquire(build);
        free(build);
    }
}

static void CL_CALLBACK called_back(cl_program program, void *data) {
    struct build *const build = data;
    sanitizer_acquire(build);
    if (program && build->begun.call == CALL_clLinkProgram) {
        programs_remember(program, build->begun.program);
    }
    if (program && !build->ended) {
        const struct outcome outcome = read_outcome(program);
        if (outcome.status == CL_BUILD_ERROR || outcome.status == CL_BUILD_SUCCESS) {
            record_end(build, program, outcome.status == CL_BUILD_ERROR ? build->failure : CL_SUCCESS, outcome.log);
        }
        free(outcome.log);
    }
    build->callback(program, build->data);
    let_go(build);
}

/* Returns the build to go on with, which is a copy if the driver is to call back. It then replaces the callback. */
static struct build *begin(struct build *build, const char *options, cl_uint input_count, const cl_program *inputs,
                           program_callback *callback, void **data) {
    fatal_retake_signals();
    uint64_t numbers[MAX_INPUTS];
    size_t count = 0;
    for (; inputs && count < input_count && count < MAX_INPUTS; count++) {
        numbers[count] = programs_number(inputs[count]);
    }
    build->begun.output_position = output_position();
    build->begun.build = ring_new_number();
    build->begun.options = options ? text_write(options, strlen(options)) : 0;
    ring_write_bytes(RECORD_BUILD_BEGUN, &build->begun, sizeof build->begun, count ? numbers : NULL,
                     count * sizeof *numbers);
    build->start_ns = now_ns();
    struct build *const lasting = *callback ? malloc(sizeof *lasting) : NULL;
    if (!lasting) {
        return build;
    }
    *lasting = *build;
    lasting->callback = *callback;
    lasting->data = *data;
    lasting->users = 2;
    *callback = called_back;
    *data = lasting;
    sanitizer_release(lasting);
    return lasting;
}

static void end(struct build *build, cl_program program, cl_int result) {
    const struct built built = {build->begun.output_position, now_ns() - build->start_ns};
    ring_write(RECORD_BUILT, &built, sizeof built, "");
    if (!build->ended && (result != CL_SUCCESS || !build->callback)) {
        const bool valid = program && build->begun.program && result != CL_INVALID_PROGRAM;
        char *const log = valid ? read_outcome(program).log : NULL;
        record_end(build, program, result, log);
        free(log);
    }
    fatal_retake_signals();
    if (build->callback && result != CL_SUCCESS && build->users == 2) {
        build->next_refused = atomic_exchange(&refused, build);
    } else if (build->callback) {
        let_go(build);
    }
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                        const char *options, program_callback callback, void *data) {
    struct build wanted = {.begun = {.call = CALL_clBuildProgram, .program = programs_number(program)},
                           .failure = CL_BUILD_PROGRAM_FAILURE,
                           .executable = true};
    struct build *const build = begin(&wanted, options, 0, NULL, &callback, &data);
    const cl_int result = driver->clBuildProgram(program, count, devices, options, callback, data);
    end(build, program, result);
    return result;
}

static cl_int CL_API_CALL compile_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                          const char *options, cl_uint header_count, const cl_program *headers,
                                          const char **header_names, program_callback callback, void *data) {
    struct build wanted = {.begun = {.call = CALL_clCompileProgram, .program = programs_number(program)},
                           .failure = CL_COMPILE_PROGRAM_FAILURE};
    struct build *const build = begin(&wanted, options, header_count, headers, &callback, &data);
    const cl_int result =
        driver->clCompileProgram(program, count, devices, options, header_count, headers, header_names, callback, data);
    end(build, program, result);
    return result;
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                                           const char *options, cl_uint input_count, const cl_program *inputs,
                                           program_callback callback, void *data, cl_int *error_ret) {
    struct build wanted = {.begun = {.call = CALL_clLinkProgram, .program = ring_new_number()},
                           .failure = CL_LINK_PROGRAM_FAILURE,
                           .executable = !options || !strstr(options, "-create-library")};
    struct build *const build = begin(&wanted, options, input_count, inputs, &callback, &data);
    const cl_program linked =
        driver->clLinkProgram(context, count, devices, options, input_count, inputs, callback, data, error_ret);
    if (linked) {
        programs_remember(linked, wanted.begun.program);
    }
    /* The call's guard always asks for the code. */
    end(build, linked, *error_ret < CL_SUCCESS ? *error_ret : CL_SUCCESS);
    return linked;
}

void builds_intercept(cl_icd_dispatch *table) {
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
}
