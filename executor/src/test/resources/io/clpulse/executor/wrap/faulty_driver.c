/* A layer that turns a good driver into a bad one, as these variables say:
 *
 *   FAULT_REPLACE, FAULT_WITH  The compiler sees the second text wherever a source has the first.
 *   FAULT_AT                   clBuildProgram, clEnqueueNDRangeKernel or clCreateBuffer goes wrong,
 *   FAULT_ON                   for a source with this text, the kernel of this name or a buffer of this size.
 *   FAULT_DOES                 It will "crash", "hang", or return this negative number.
 *   FAULT_VERSION              The driver's version, by which it passes for another driver.
 */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch *next;

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static bool strikes_at(const char *call) {
    return strcmp(setting("FAULT_AT"), call) == 0;
}

static cl_int go_wrong(void) {
    const char *does = setting("FAULT_DOES");
    if (strcmp(does, "crash") == 0) {
        int *volatile nowhere = NULL;
        *nowhere = 0;
    }
    while (strcmp(does, "hang") == 0) {
        sleep(1);
    }
    return atoi(does);
}

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out) {
    if (out && room < size) {
        return CL_INVALID_VALUE;
    }
    if (out) {
        memcpy(out, value, size);
    }
    if (size_out) {
        *size_out = size;
    }
    return CL_SUCCESS;
}

static char *source_of(cl_program program) {
    size_t size = 0;
    next->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    next->clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    return source;
}

/* The driver joins the strings, and the second program is given the pieces between the matches. */
static cl_program create_program(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                 cl_int *error) {
    cl_program program = next->clCreateProgramWithSource(context, count, strings, lengths, error);
    const char *old = setting("FAULT_REPLACE");
    if (!program || !*old) {
        return program;
    }
    char *source = source_of(program);
    const char **pieces = calloc(2 * strlen(source) + 1, sizeof *pieces);
    cl_uint used = 0;
    pieces[used++] = source;
    for (char *match = strstr(source, old); match; match = strstr(match + strlen(old), old)) {
        *match = '\0';
        pieces[used++] = setting("FAULT_WITH");
        pieces[used++] = match + strlen(old);
    }
    next->clReleaseProgram(program);
    program = next->clCreateProgramWithSource(context, used, pieces, NULL, error);
    free(pieces);
    free(source);
    return program;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                            void (*notify)(cl_program, void *), void *data) {
    char *source = source_of(program);
    bool struck = strikes_at("clBuildProgram") && strstr(source, setting("FAULT_ON"));
    free(source);
    return struck ? go_wrong() : next->clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint waits, const cl_event *events,
                     cl_event *event) {
    char name[256] = "";
    next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (strikes_at("clEnqueueNDRangeKernel") && strcmp(name, setting("FAULT_ON")) == 0) {
        return go_wrong();
    }
    return next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, events, event);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
    if (!strikes_at("clCreateBuffer") || size != strtoull(setting("FAULT_ON"), NULL, 10)) {
        return next->clCreateBuffer(context, flags, size, host, error);
    }
    cl_int code = go_wrong();
    if (error) {
        *error = code;
    }
    return NULL;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *out, size_t *size_out) {
    const char *version = setting("FAULT_VERSION");
    return name == CL_DRIVER_VERSION && *version ? answer(version, strlen(version) + 1, room, out, size_out)
                                                 : next->clGetDeviceInfo(device, name, room, out, size_out);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *out, size_t *size_out) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, room, out, size_out) : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
                   const cl_icd_dispatch **dispatch_out) {
    static const cl_icd_dispatch faults = {
        .clCreateProgramWithSource = create_program,
        .clBuildProgram = build_program,
        .clEnqueueNDRangeKernel = launch,
        .clCreateBuffer = create_buffer,
        .clGetDeviceInfo = device_info,
    };
    cl_uint known = sizeof faults / sizeof(void *);
    next = target;
    *entries_out = known < entries ? known : entries;
    *dispatch_out = &faults;
    return CL_SUCCESS;
}

/* Newer Khronos loaders ask for this one. */
cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
                                 const cl_icd_dispatch **dispatch_out, const cl_properties *properties) {
    (void)properties;
    return clInitLayer(entries, target, entries_out, dispatch_out);
}
