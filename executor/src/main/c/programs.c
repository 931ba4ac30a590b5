#include "programs.h"

#include <string.h>

#include "extensions.h"
#include "texts.h"

#define PLACE_BITS 16
#define PLACES (1 << PLACE_BITS)
#define PLACES_TRIED 16
#define MIXER UINT64_C(0x9e3779b97f4a7c15)

/* Released ones stay, since a kernel outlives its program's release. A driver soon uses their handles again. */
static struct known {
    _Atomic(cl_program) handle;
    _Atomic uint64_t number;
} known[PLACES + PLACES_TRIED];

static struct known *first_place(cl_program program) {
    return &known[(uintptr_t)program * MIXER >> (64 - PLACE_BITS)];
}

void programs_remember(cl_program program, uint64_t number) {
    struct known *const first = first_place(program);
    struct known *oldest = first;
    for (struct known *place = first; place < first + PLACES_TRIED; place++) {
        cl_program present = NULL;
        if (atomic_compare_exchange_strong(&place->handle, &present, program) || present == program) {
            place->number = number;
            return;
        }
        oldest = place->number < oldest->number ? place : oldest;
    }
    oldest->handle = program;
    oldest->number = number;
}

uint64_t programs_number(cl_program program) {
    const struct known *const first = first_place(program);
    for (const struct known *place = first; program && place < first + PLACES_TRIED && place->handle; place++) {
        if (place->handle == program) {
            return place->number;
        }
    }
    return 0;
}

uint64_t programs_number_behind(cl_kernel kernel) {
    cl_program program = NULL;
    driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    return programs_number(program);
}

static uint64_t digest(uint64_t sum, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done, size - done < sizeof word ? size - done : sizeof word);
        sum = (sum ^ word) * MIXER;
        sum ^= sum >> 32;
    }
    return sum + size;
}

static cl_program announce(cl_program program, enum form form, uint64_t text, uint64_t sum) {
    const struct program record = {ring_new_number(), form, text, sum};
    ring_write(RECORD_PROGRAM, &record, sizeof record, "");
    programs_remember(program, record.number);
    return program;
}

static size_t length_of(const char **strings, const size_t *lengths, cl_uint index) {
    return lengths && lengths[index] ? lengths[index] : strlen(strings[index]);
}

static cl_program CL_API_CALL from_source(cl_context context, cl_uint count, const char **strings,
                                          const size_t *lengths, cl_int *error_ret) {
    const cl_program program = driver->clCreateProgramWithSource(context, count, strings, lengths, error_ret);
    if (!program) {
        return NULL;
    }
    size_t size = 0;
    for (cl_uint i = 0; i < count; i++) {
        size += length_of(strings, lengths, i);
    }
    struct piece source = text_begin(size);
    uint64_t sum = 0;
    for (cl_uint i = 0; i < count; i++) {
        text_append(&source, strings[i], length_of(strings, lengths, i));
        sum = digest(sum, strings[i], length_of(strings, lengths, i));
    }
    return announce(program, FORM_SOURCE, source.text, sum);
}

static cl_program announce_il(cl_program program, const void *il, size_t size) {
    return program ? announce(program, FORM_IL, text_write(il, size), digest(0, il, size)) : NULL;
}

static cl_program CL_API_CALL from_il(cl_context context, const void *il, size_t size, cl_int *error_ret) {
    return announce_il(driver->clCreateProgramWithIL(context, il, size, error_ret), il, size);
}

static cl_device_id first_device(cl_context context) {
    size_t size = 0;
    if (!context || driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size) != CL_SUCCESS || !size) {
        return NULL;
    }
    cl_device_id devices[size / sizeof(cl_device_id) + 1];
    return driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, size, devices, NULL) ? NULL : *devices;
}

static cl_program CL_API_CALL from_il_by_extension(cl_context context, const void *il, size_t size, cl_int *error_ret) {
    __typeof__(&from_il) const create = extension_original(program_extensions, first_device(context));
    return announce_il(create(context, il, size, error_ret), il, size);
}

struct extension program_extensions[] = {
    {.name = "clCreateProgramWithILKHR", .wrapper = from_il_by_extension},
    {0},
};

static cl_program CL_API_CALL from_binaries(cl_context context, cl_uint count, const cl_device_id *devices,
                                            const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                            cl_int *error_ret) {
    const cl_program program =
        driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, error_ret);
    return program ? announce(program, FORM_BINARY, 0, digest(0, binaries[0], sizes[0])) : NULL;
}

static cl_program CL_API_CALL from_built_ins(cl_context context, cl_uint count, const cl_device_id *devices,
                                             const char *names, cl_int *error_ret) {
    const cl_program program = driver->clCreateProgramWithBuiltInKernels(context, count, devices, names, error_ret);
    return program ? announce(program, FORM_BINARY, 0, digest(0, names, strlen(names))) : NULL;
}

void programs_intercept(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = from_source;
    table->clCreateProgramWithIL = from_il;
    table->clCreateProgramWithBinary = from_binaries;
    table->clCreateProgramWithBuiltInKernels = from_built_ins;
}
