/* The calls that build a program. */
#include "clock.h"
#include "fatal.h"
#include "layer.h"
#include "output.h"
#include "ring.h"

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

struct build {
    int64_t output_position;
    int64_t start_ns;
};

static struct build begin(void) {
    const int64_t position = output_position();
    return (struct build){position, now_ns()};
}

static void end(struct build build) {
    const struct built built = {build.output_position, now_ns() - build.start_ns};
    ring_write(RECORD_BUILT, &built, sizeof built, "");
    fatal_retake_abort();
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                        const char *options, build_callback callback, void *data) {
    const struct build build = begin();
    const cl_int result = driver->clBuildProgram(program, count, devices, options, callback, data);
    end(build);
    return result;
}

static cl_int CL_API_CALL compile_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                          const char *options, cl_uint header_count, const cl_program *headers,
                                          const char **header_names, build_callback callback, void *data) {
    const struct build build = begin();
    const cl_int result =
        driver->clCompileProgram(program, count, devices, options, header_count, headers, header_names, callback, data);
    end(build);
    return result;
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                                           const char *options, cl_uint input_count, const cl_program *inputs,
                                           build_callback callback, void *data, cl_int *error_ret) {
    const struct build build = begin();
    const cl_program linked =
        driver->clLinkProgram(context, count, devices, options, input_count, inputs, callback, data, error_ret);
    end(build);
    return linked;
}

void builds_intercept(cl_icd_dispatch *table) {
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
}
