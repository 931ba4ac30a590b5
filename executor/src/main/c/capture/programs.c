/* Records what programs are made from, and their builds. */
#include <stdlib.h>
#include <string.h>

#include "../clock.h"
#include "calls.h"
#include "includes.h"
#include "layer.h"
#include "objects.h"

#define MAX_DEVICES 64

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

/* The id is 0 if it is not captured. */
struct build {
    int64_t id;
    cl_device_id device;
    struct entry entry;
};

/* The form is a name of CapturedProgram.Form. */
static struct object *add_program(cl_program handle, const char *form, const void *code, size_t size) {
    struct object *const program = objects_add(handle, OBJECT_PROGRAM);
    if (program) {
        program->code = store_put(code, size);
    }
    if (program && *program->code.name) {
        struct entry entry = entry_begin("program");
        entry_number(&entry, "program", program->id);
        entry_text(&entry, "form", form);
        entry_content(&entry, "code", program->code);
        entry_write(&entry);
    }
    return program;
}

/* Programs often count the terminator in a length. */
static size_t length_of(const char **strings, const size_t *lengths, cl_uint i) {
    return lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
}

static void add_source(cl_program handle, cl_uint count, const char **strings, const size_t *lengths) {
    size_t size = 0;
    for (cl_uint i = 0; i < count; i++) {
        size += length_of(strings, lengths, i);
    }
    char *const source = calloc(size + 1, 1);
    if (!source) {
        store_stop(STOP_MEMORY);
        return;
    }
    char *end = source;
    for (cl_uint i = 0; i < count; i++) {
        end = mempcpy(end, strings[i], length_of(strings, lengths, i));
    }
    struct object *const program = add_program(handle, "SOURCE", source, size);
    if (program && strstr(source, "include")) {
        program->text = source;
    } else {
        free(source);
    }
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count, const char **strings,
                                                 const size_t *lengths, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_program program = driver->clCreateProgramWithSource(context, count, strings, lengths, &error);
    if (program && store_is_capturing()) {
        add_source(program, count, strings, lengths);
    }
    call_note("clCreateProgramWithSource", error, error_ret);
    return program;
}

static cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t size, cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_program program = driver->clCreateProgramWithIL(context, il, size, &error);
    add_program(program, "IL", il, size);
    call_note("clCreateProgramWithIL", error, error_ret);
    return program;
}

static cl_program CL_API_CALL create_with_il_khr(cl_context context, const void *il, size_t size, cl_int *error_ret) {
    const cl_device_id device = device_of_context(context);
    cl_platform_id platform;
    __typeof__(&create_with_il_khr) original = NULL;
    if (device && driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) == CL_SUCCESS) {
        original = driver->clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    }
    cl_int error = original ? CL_SUCCESS : CL_INVALID_CONTEXT;
    const cl_program program = original ? original(context, il, size, &error) : NULL;
    add_program(program, "IL", il, size);
    call_note("clCreateProgramWithILKHR", error, error_ret);
    return program;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                                 const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *error_ret) {
    cl_int error = CL_SUCCESS;
    const cl_program program =
        driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, &error);
    if (program) {
        add_program(program, "BINARY", binaries[0], sizes[0]);
    }
    call_note("clCreateProgramWithBinary", error, error_ret);
    return program;
}

static cl_program CL_API_CALL create_with_built_ins(cl_context context, cl_uint count, const cl_device_id *devices,
                                                    const char *names, cl_int *error_ret) {
    const cl_program program = driver->clCreateProgramWithBuiltInKernels(context, count, devices, names, error_ret);
    objects_add(program, OBJECT_PROGRAM);
    return program;
}

/* Notes each binary that the program takes out, to know it if it comes back. */
static cl_int CL_API_CALL get_info(cl_program handle, cl_program_info question, size_t size, void *value,
                                   size_t *size_ret) {
    const cl_int result = driver->clGetProgramInfo(handle, question, size, value, size_ret);
    const struct object *const program =
        result == CL_SUCCESS && question == CL_PROGRAM_BINARIES && value ? objects_find(handle, OBJECT_PROGRAM) : NULL;
    size_t sizes[MAX_DEVICES] = {0};
    if (!program || driver->clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL)) {
        return result;
    }
    void *const *const binaries = value;
    for (size_t i = 0; i < MAX_DEVICES && i < size / sizeof *binaries; i++) {
        if (sizes[i] && binaries[i]) {
            struct entry entry = entry_begin("binary");
            entry_number(&entry, "program", program->id);
            entry_content(&entry, "code", store_name(binaries[i], sizes[i]));
            entry_write(&entry);
        }
    }
    return result;
}

static cl_int CL_API_CALL specialize(cl_program handle, cl_uint constant, size_t size, const void *value) {
    const cl_int result = driver->clSetProgramSpecializationConstant(handle, constant, size, value);
    const struct object *const program = objects_find(handle, OBJECT_PROGRAM);
    if (program && result == CL_SUCCESS) {
        struct entry entry = entry_begin("constant");
        entry_number(&entry, "program", program->id);
        entry_number(&entry, "constant", constant);
        entry_content(&entry, "value", store_put(value, size));
        entry_write(&entry);
    }
    return call_note("clSetProgramSpecializationConstant", result, NULL);
}

/* The first that the program names, unless that is none of the context's. */
static cl_device_id target_of(cl_context context, cl_uint count, const cl_device_id *named) {
    cl_device_id devices[MAX_DEVICES] = {NULL};
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    for (size_t i = 0; count && named && i < MAX_DEVICES; i++) {
        if (devices[i] == named[0]) {
            return named[0];
        }
    }
    return devices[0];
}

static struct build begin(const char *call, int64_t program, cl_device_id device, const char *options) {
    struct build build = {.id = store_new_id(), .device = device};
    build.entry = journal_step("build", build.id, call, device);
    entry_number(&build.entry, "program", program ? program : build.id);
    entry_text(&build.entry, "options", options);
    return build;
}

static struct build begin_compiling(const char *call, cl_program handle, cl_uint count, const cl_device_id *devices,
                                    const char *options) {
    const struct object *const program = objects_find(handle, OBJECT_PROGRAM);
    cl_context context;
    if (!program || driver->clGetProgramInfo(handle, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL)) {
        return (struct build){0};
    }
    struct build build = begin(call, program->id, target_of(context, count, devices), options);
    if (program->text) {
        includes_add(&build.entry, program->text, options);
    }
    return build;
}

/* With a callback, a build may outlast its call. */
static cl_int await_build(cl_program program, cl_device_id device, cl_int failure) {
    cl_build_status status = CL_BUILD_NONE;
    while (!driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL) &&
           status == CL_BUILD_IN_PROGRESS) {
        sleep_ns(MILLISECOND_NS);
    }
    return status == CL_BUILD_ERROR ? failure : CL_SUCCESS;
}

static void add_log(struct entry *entry, cl_program program, cl_device_id device) {
    size_t size = 0;
    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = size > 1 ? calloc(size + 1, 1) : NULL;
    if (log && driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS) {
        entry_content(entry, "log", store_put(log, strlen(log)));
    }
    free(log);
}

static void note_global_variables(cl_program program, cl_device_id device) {
    size_t size = 0;
    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof size, &size,
                                  NULL);
    if (size > 0) {
        journal_gap("a program has global variables, whose values were not captured");
    }
}

static void end(const struct build *build, cl_program program, cl_int result, cl_int failure) {
    const cl_int error = program && result == CL_SUCCESS ? await_build(program, build->device, failure) : result;
    struct entry entry = journal_end(build->id, "RETURNED", error);
    if (program && (error == CL_SUCCESS || error == failure)) {
        add_log(&entry, program, build->device);
    }
    entry_write(&entry);
    if (program && error == CL_SUCCESS) {
        note_global_variables(program, build->device);
    }
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                        const char *options, build_callback callback, void *data) {
    struct build build = begin_compiling("clBuildProgram", program, count, devices, options);
    if (!build.id) {
        return driver->clBuildProgram(program, count, devices, options, callback, data);
    }
    entry_write(&build.entry);
    /* The callback may release it. */
    driver->clRetainProgram(program);
    const cl_int result = driver->clBuildProgram(program, count, devices, options, callback, data);
    end(&build, program, result, CL_BUILD_PROGRAM_FAILURE);
    driver->clReleaseProgram(program);
    return result;
}

static cl_int CL_API_CALL compile_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                          const char *options, cl_uint header_count, const cl_program *headers,
                                          const char **names, build_callback callback, void *data) {
    struct build build = begin_compiling("clCompileProgram", program, count, devices, options);
    if (!build.id) {
        return driver->clCompileProgram(program, count, devices, options, header_count, headers, names, callback, data);
    }
    for (cl_uint i = 0; headers && names && i < header_count; i++) {
        const struct object *const header = objects_find(headers[i], OBJECT_PROGRAM);
        if (header) {
            entry_part(&build.entry, "header");
            entry_text(&build.entry, "name", names[i]);
            entry_content(&build.entry, "code", header->code);
            entry_number(&build.entry, "embedded", true);
        }
    }
    entry_write(&build.entry);
    driver->clRetainProgram(program);
    const cl_int result =
        driver->clCompileProgram(program, count, devices, options, header_count, headers, names, callback, data);
    end(&build, program, result, CL_COMPILE_PROGRAM_FAILURE);
    driver->clReleaseProgram(program);
    return result;
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                                           const char *options, cl_uint input_count, const cl_program *inputs,
                                           build_callback callback, void *data, cl_int *error_ret) {
    if (!store_is_capturing() || !context) {
        return driver->clLinkProgram(context, count, devices, options, input_count, inputs, callback, data, error_ret);
    }
    struct build build = begin("clLinkProgram", 0, target_of(context, count, devices), options);
    for (cl_uint i = 0; inputs && i < input_count; i++) {
        const struct object *const input = objects_find(inputs[i], OBJECT_PROGRAM);
        entry_part(&build.entry, "input");
        entry_number(&build.entry, "program", input ? input->id : 0);
    }
    entry_write(&build.entry);
    cl_int error = CL_SUCCESS;
    const cl_program linked =
        driver->clLinkProgram(context, count, devices, options, input_count, inputs, callback, data, &error);
    struct object *const program = objects_add(linked, OBJECT_PROGRAM);
    if (program) {
        program->id = build.id;
    }
    /* A callback is given the program before we can retain it, and may have released it. */
    end(&build, callback ? NULL : linked, error, CL_LINK_PROGRAM_FAILURE);
    call_end(0, error, error_ret);
    return linked;
}

/* What an extension's function does passes no layer. */
static void *wrap_extension(const char *name, void *original) {
    if (!name || !original) {
        return original;
    }
    if (strcmp(name, "clCommandNDRangeKernelKHR") == 0) {
        journal_gap("the program may use command buffers, whose launches are not captured");
    }
    return strcmp(name, "clCreateProgramWithILKHR") == 0 ? create_with_il_khr : original;
}

static void *CL_API_CALL get_extension_for_platform(cl_platform_id platform, const char *name) {
    return wrap_extension(name, driver->clGetExtensionFunctionAddressForPlatform(platform, name));
}

static void *CL_API_CALL get_extension(const char *name) {
    return wrap_extension(name, driver->clGetExtensionFunctionAddress(name));
}

void programs_intercept(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithIL = create_with_il;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clCreateProgramWithBuiltInKernels = create_with_built_ins;
    table->clGetProgramInfo = get_info;
    table->clSetProgramSpecializationConstant = specialize;
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
    table->clGetExtensionFunctionAddressForPlatform = get_extension_for_platform;
    table->clGetExtensionFunctionAddress = get_extension;
}
