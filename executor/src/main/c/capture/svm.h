/* The live allocations of shared virtual memory. */
#ifndef CLPULSE_CAPTURE_SVM_H
#define CLPULSE_CAPTURE_SVM_H

#include "../entry.h"

struct allocation {
    char *start;
    size_t size;
    cl_svm_mem_flags flags;
};

/* The one that the pointer leads into. Its start is null if there is none. */
struct allocation svm_find(const void *pointer);

/* Such bytes mean nothing in another process. */
bool svm_is_pointed_to_by(const void *bytes, size_t size);

#endif
