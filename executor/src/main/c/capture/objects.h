/* What is known of the driver's handles. A record lasts until the driver hands out its address again. */
#ifndef CLPULSE_CAPTURE_OBJECTS_H
#define CLPULSE_CAPTURE_OBJECTS_H

#include <stdatomic.h>

#include "../entry.h"
#include "store.h"

enum object_kind { OBJECT_DEVICE, OBJECT_PROGRAM, OBJECT_KERNEL, OBJECT_MEMORY, OBJECT_SAMPLER };

enum argument_kind {
    ARGUMENT_UNSET,
    ARGUMENT_VALUE,
    ARGUMENT_LOCAL,
    ARGUMENT_MEMORY,
    ARGUMENT_SVM,
    ARGUMENT_SAMPLER,
    ARGUMENT_UNKNOWN_OBJECT
};

struct sampler {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

struct argument {
    enum argument_kind kind;
    size_t size;
    /* A value's own copy. */
    void *bytes;
    /* A memory object, with the id that it had then, or a pointer into SVM. */
    const void *pointer;
    int64_t id;
    struct sampler sampler;
};

struct object {
    const void *handle;
    enum object_kind kind;
    int64_t id;
    /* Why no launch that uses this kernel, memory object or sampler can be captured. */
    const char *obstacle;
    /* A kernel's name, or a program's source if it may include files. */
    char *text;
    /* Of a program. */
    struct content code;
    /* Of a kernel. */
    int64_t program;
    cl_uint argument_count;
    struct argument *arguments;
    /* Those that the program holds to a memory object. */
    atomic_int references;
    struct sampler sampler;
    struct object *next;
};

/* Null if the handle is null or the capture has stopped. */
struct object *objects_add(const void *handle, enum object_kind kind);
struct object *objects_find(const void *handle, enum object_kind kind);
void objects_forget_all(void);

#endif
