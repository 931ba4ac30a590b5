/* The memory that a launch's arguments lead to. */
#ifndef CLPULSE_CAPTURE_REACH_H
#define CLPULSE_CAPTURE_REACH_H

#include "journal.h"
#include "objects.h"

enum region_kind { REGION_BUFFER, REGION_IMAGE, REGION_SVM };

/* The bytes from start to end of a buffer that has no parent, of an image's pixels, or of an SVM allocation. */
struct region {
    enum region_kind kind;
    void *handle;
    cl_mem_flags flags;
    size_t start;
    size_t end;
    /* Where the object's first byte is in the program's own memory, or null. */
    const char *host;
    /* An image's size, as the calls that copy it want it. */
    size_t extent[3];
};

struct reach {
    /* Why the launch cannot be captured, or null. */
    const char *obstacle;
    size_t count;
    struct region *regions;
};

/* Adds an "argument" part for each of the kernel's. The caller frees the regions. */
struct reach reach_of(const struct object *kernel, struct entry *entry);

#endif
